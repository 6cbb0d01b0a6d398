// What the stock apps share. They are other people's programs, run as their makers ship them.
import { hash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";

export interface StockAppOptions {
  /** An empty folder, which gets a fresh copy of the sample data. */
  dataDir: string;
  /** How many requests the app can work on at once. */
  workers?: number;
  /** Receives each line that the app logs. */
  onLine?: (line: string) => void;
}

export interface StockApp {
  /** The app's own address on loopback, which is Surgegate's `backend`. */
  url: string;
  stop: () => Promise<void>;
}

/** Each app has the accounts `customer1`, `customer2` and so on, with this password. */
export const CUSTOMER_PASSWORD = "sample-shop-password";

/** A short name for a folder's files, so that what was cached from them is made again after an edit. */
export async function fingerprintOf(folder: string): Promise<string> {
  const names = (await readdir(folder)).toSorted();
  const contents = await Promise.all(names.map((name) => readFile(join(folder, name))));
  return hash("sha256", Buffer.concat(contents)).slice(0, 12);
}
