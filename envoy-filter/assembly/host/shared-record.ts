import { bytesOf } from "../text/bytes";
import { MISSING_VERSION, readShared, writeShared } from "./host";

/** How often a compare-and-swap is tried while other workers keep writing first. */
export const MAX_ATTEMPTS = 64;

/** Shared data outlives an upgrade of the module. Raise this when a record's fields change. */
const LAYOUT_VERSION = 1;

/** A few numbers that all VMs of an Envoy process share, changed by compare-and-swap. */
export class SharedRecord {
  private readonly key: ArrayBuffer;
  private readonly values: StaticArray<f64>;
  private version: u32 = MISSING_VERSION;

  constructor(scope: string, name: string, fields: i32) {
    // The key's last two bytes hold the row. It is short because Envoy allocates for over 22 bytes.
    this.key = bytesOf(`${scope}/${LAYOUT_VERSION}/${name}/\0\0`);
    this.values = new StaticArray<f64>(fields);
  }

  /** Reads the record, or one row of a table. A missing one gives false and fields of 0. */
  read(row: u16 = 0): bool {
    store<u16>(changetype<usize>(this.key) + this.key.byteLength - 2, row);
    this.version = readShared(this.key, this.values);
    return this.version !== MISSING_VERSION;
  }

  /** False when another VM has written since the last `read`. */
  write(): bool {
    return writeShared(this.key, this.values, this.version);
  }

  get(field: i32): f64 {
    return this.values[field];
  }

  set(field: i32, value: f64): void {
    this.values[field] = value;
  }
}
