import { code, TextBuilder } from "./bytes";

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

/** The value of a hexadecimal digit, or -1. */
export function hexValue(byte: i32): i32 {
  if (isDigit(byte)) return byte - code("0");
  const lower = byte | 0x20;
  return lower >= code("a") && lower <= code("f") ? lower - code("a") + 10 : -1;
}

/** The first place of `byte` from `start` on, or the length of the text. */
export function find(text: string, byte: i32, start: i32 = 0): i32 {
  const length = text.length;
  let at = start;
  while (at < length && text.charCodeAt(at) !== byte) at++;
  return min(at, length);
}

export function contains(text: string, byte: i32): bool {
  return find(text, byte) < text.length;
}

export function toLowerCase(text: string): string {
  let first = 0;
  while (first < text.length && !isUpperCase(text.charCodeAt(first))) first++;
  if (first === text.length) return text;

  const lower = new TextBuilder(text.length);
  for (let i = 0; i < text.length; i++) {
    const byte = text.charCodeAt(i);
    lower.add(isUpperCase(byte) ? byte | 0x20 : byte);
  }
  return lower.finish();
}

/** A slice without the spaces, tabs and line ends around it. */
export function trimmed(text: string, start: i32 = 0, end: i32 = text.length): string {
  while (start < end && text.charCodeAt(start) <= code(" ")) start++;
  while (start < end && text.charCodeAt(end - 1) <= code(" ")) end--;
  return text.substring(start, end);
}
