// Says what a cell looks like, where no mapping says what its column holds.
import { ReadError } from "./read-error.ts";
import { parseTimestamp } from "./times/times.ts";

export const DATE_ORDERS = ["ymd", "dmy", "mdy"] as const;

export function parses(read: () => unknown): boolean {
  try {
    read();
    return true;
  } catch (error) {
    if (error instanceof ReadError) return false;
    throw error;
  }
}

export const isDate = (cell: string): boolean =>
  DATE_ORDERS.some((dateOrder) => parses(() => parseTimestamp(cell, { dateOrder })));
export const isMoney = (cell: string): boolean =>
  /^[^\p{L}\d]*([A-Z]{1,3}\W{0,2})?\d[\d.,'’ ]*\P{L}{0,3}([A-Z]{3}|円)?\)?$/u.test(
    cell.normalize("NFKC"),
  );
