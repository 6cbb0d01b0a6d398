// The ABI packs headers as a count, then the size of each name and value, then each name and value
// with a NUL after it.
import { copyBytes, isTextAt, textAt } from "../text/bytes";

/** Packs `[name, value, name, value, ...]`. */
export function packHeaders(fields: string[]): ArrayBuffer {
  let size = 4;
  for (let i = 0; i < fields.length; i++) size += 4 + fields[i].length + 1;
  const packed = new ArrayBuffer(size);
  const start = changetype<usize>(packed);
  store<u32>(start, fields.length / 2);
  let text = start + 4 + 4 * fields.length;
  for (let i = 0; i < fields.length; i++) {
    store<u32>(start + 4 + 4 * i, fields[i].length);
    copyBytes(fields[i], text);
    text += fields[i].length + 1;
  }
  return packed;
}

/** Iterates over packed headers in place, so that only the values that are needed are copied. */
export class HeaderCursor {
  private left: i32 = 0;
  private sizes: usize = 0;
  private name: usize = 0;
  private nameSize: i32 = 0;
  private value: usize = 0;
  private valueSize: i32 = 0;

  /** Starts at the packed headers at this address. The address 0 means that there are none. */
  start(packed: usize): this {
    this.left = packed === 0 ? 0 : load<i32>(packed);
    this.sizes = packed + 4;
    this.value = this.sizes + 8 * this.left;
    this.valueSize = -1;
    return this;
  }

  /** Moves to the next header, and returns false at the end. Call it before reading the first. */
  next(): bool {
    if (this.left-- <= 0) return false;
    this.name = this.value + this.valueSize + 1;
    this.nameSize = load<i32>(this.sizes);
    this.value = this.name + this.nameSize + 1;
    this.valueSize = load<i32>(this.sizes + 4);
    this.sizes += 8;
    return true;
  }

  /** The first byte of the name. */
  initial(): i32 {
    return load<u8>(this.name);
  }

  isNamed(name: string): bool {
    return this.nameSize === name.length && isTextAt(this.name, name);
  }

  hasValue(value: string): bool {
    return this.valueSize === value.length && isTextAt(this.value, value);
  }

  /** What Envoy counts for this header in a message's size. */
  size(): i32 {
    return this.nameSize + this.valueSize;
  }

  text(): string {
    return textAt(this.value, this.valueSize);
  }

  /** Parses the value unchecked. Use it only where Envoy guarantees that it holds only digits. */
  number(): f64 {
    let number: f64 = 0;
    for (let i = 0; i < this.valueSize; i++)
      number = 10 * number + f64(load<u8>(this.value + i) & 15);
    return number;
  }
}
