// All text in the filter holds one byte in each character. Nothing is decoded as UTF-8, so no input
// is malformed, and what is hashed or compared is exactly what was sent.
import { countAllocatedText } from "../host/garbage-collection";

/** Returns the code of a one-character literal. The compiler reduces the call to a constant. */
export function code(character: string): i32 {
  return i32(load<u16>(changetype<usize>(character)));
}

/** `charCodeAt` without its check of the bounds, for hot loops that keep `at` within the text. */
export function byteAt(text: string, at: i32): i32 {
  return load<u16>(changetype<usize>(text) + 2 * at);
}

function blankText(length: i32): string {
  countAllocatedText(length);
  return changetype<string>(__new(usize(length) << 1, idof<string>()));
}

export function textAt(address: usize, size: i32): string {
  if (size === 0) return "";
  const text = blankText(size);
  const characters = changetype<usize>(text);
  let i = 0;
  for (; i + 8 <= size; i += 8) v128.store(characters + 2 * i, v128.load_ext<u8>(address + i));
  for (; i < size; i++) store<u16>(characters + 2 * i, load<u8>(address + i));
  return text;
}

export function isTextAt(address: usize, text: string): bool {
  const length = text.length;
  for (let i = 0; i < length; i++) {
    if (i32(load<u8>(address + i)) !== byteAt(text, i)) return false;
  }
  return true;
}

export function copyBytes(text: string, address: usize): void {
  for (let i = 0; i < text.length; i++) store<u8>(address + i, text.charCodeAt(i));
}

export function bytesOf(text: string): ArrayBuffer {
  const bytes = new ArrayBuffer(text.length);
  copyBytes(text, changetype<usize>(bytes));
  return bytes;
}

/** Builds a string whose maximum length is known in advance. */
export class TextBuilder {
  length: i32 = 0;
  private readonly characters: string;

  constructor(capacity: i32) {
    this.characters = blankText(capacity);
  }

  add(byte: i32): void {
    if (this.length === this.characters.length) return;
    store<u16>(changetype<usize>(this.characters) + 2 * this.length++, byte);
  }

  addSlice(text: string, start: i32, end: i32): void {
    for (let i = start; i < end; i++) this.add(text.charCodeAt(i));
  }

  /** `fromEnd(1)` is the last byte. It returns -1 for a position before the start. */
  fromEnd(count: i32): i32 {
    return this.characters.charCodeAt(this.length - count);
  }

  finish(): string {
    return this.characters.substring(0, this.length);
  }
}
