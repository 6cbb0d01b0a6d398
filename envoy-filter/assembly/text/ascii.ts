import { byteAt, code, TextBuilder } from "./bytes";

export function isDigit(byte: i32): bool {
  return byte >= code("0") && byte <= code("9");
}

function isUpperCase(byte: i32): bool {
  return byte >= code("A") && byte <= code("Z");
}

/** A letter, a digit, `_` or `-`. */
export function isNameCharacter(byte: i32): bool {
  if (isDigit(byte) || isUpperCase(byte & ~0x20)) return true;
  return byte === code("_") || byte === code("-");
}

export function isName(text: string, maxLength: i32): bool {
  for (let i = 0; i < text.length; i++) if (!isNameCharacter(text.charCodeAt(i))) return false;
  return text.length > 0 && text.length <= maxLength;
}

export function isVisibleAscii(text: string): bool {
  for (let i = 0; i < text.length; i++) {
    if (text.charCodeAt(i) < code("!") || text.charCodeAt(i) > code("~")) return false;
  }
  return true;
}

/** The value of a hexadecimal digit, or -1. */
export function hexValue(byte: i32): i32 {
  if (isDigit(byte)) return byte - code("0");
  const lower = byte | 0x20;
  return lower >= code("a") && lower <= code("f") ? lower - code("a") + 10 : -1;
}

/** Returns the first index of `byte` from `start` on, or the text's length if there is none. */
export function find(text: string, byte: i32, start: i32 = 0): i32 {
  const length = text.length;
  let at = start;
  // SIMD skips eight characters at a time, up to the group that contains the byte.
  for (; at + 8 <= length; at += 8) {
    const group = v128.load(changetype<usize>(text) + 2 * at);
    if (v128.any_true(i16x8.eq(group, i16x8.splat(i16(byte))))) break;
  }
  while (at < length && byteAt(text, at) !== byte) at++;
  return min(at, length);
}

export function contains(text: string, byte: i32): bool {
  return find(text, byte) < text.length;
}

export function toLowerCase(text: string): string {
  let first = 0;
  while (first < text.length && !isUpperCase(byteAt(text, first))) first++;
  if (first === text.length) return text;

  const lower = new TextBuilder(text.length);
  for (let i = 0; i < text.length; i++) {
    const byte = text.charCodeAt(i);
    lower.add(isUpperCase(byte) ? byte | 0x20 : byte);
  }
  return lower.finish();
}

/** Returns the first index from `start` on that is not a space or a control character. */
export function skipSpace(text: string, start: i32): i32 {
  while (start < text.length && text.charCodeAt(start) <= code(" ")) start++;
  return start;
}

/** A slice without the spaces, tabs and line ends at its end. */
export function trimmedEnd(text: string, start: i32, end: i32): string {
  while (start < end && text.charCodeAt(end - 1) <= code(" ")) end--;
  return text.substring(start, end);
}

export function trimmed(text: string): string {
  return trimmedEnd(text, skipSpace(text, 0), text.length);
}
