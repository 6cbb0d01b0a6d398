import { TextBuilder } from "./bytes";

const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

const VALUES = new StaticArray<i8>(256).fill(-1);
for (let i = 0; i < ALPHABET.length; i++) VALUES[ALPHABET.charCodeAt(i)] = i8(i);

/** Decodes a slice of unpadded base64url. Empty when it is anything else. */
export function decodeBase64Url(text: string, start: i32, end: i32): string {
  if ((end - start) % 4 === 1) return "";
  const decoded = new TextBuilder(((end - start) * 3) / 4);
  let bits = 0;
  let bitCount = 0;
  for (let i = start; i < end; i++) {
    const value = i32(VALUES[text.charCodeAt(i) & 0xff]);
    if (value < 0) return "";
    bits = (bits << 6) | value;
    bitCount += 6;
    if (bitCount >= 8) {
      bitCount -= 8;
      decoded.add((bits >> bitCount) & 0xff);
    }
  }
  return decoded.finish();
}
