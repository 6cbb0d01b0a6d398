import { showMoney } from "../../../contracts/money.ts";

export interface Findings {
  /** Any problem makes the verification fail. */
  problems: string[];
  /** Things that were not checked, or that are unusual but correct. */
  notes: string[];
}

/** Returns one problem if the two values differ, and none otherwise. */
export function mismatch<Value extends number | string | null | undefined>(
  what: string,
  [one, oneSource]: [Value, string],
  [other, otherSource]: [Value, string],
): string[] {
  return one === other ? [] : [`${what} is ${one} in ${oneSource}, but ${other} in ${otherSource}`];
}

/** Like `mismatch`, for amounts of money. */
export function moneyMismatch(
  what: string,
  currency: string,
  [one, oneSource]: [number, string],
  [other, otherSource]: [number, string],
): string[] {
  return mismatch(
    what,
    [showMoney(one, currency), oneSource],
    [showMoney(other, currency), otherSource],
  );
}
