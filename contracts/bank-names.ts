// Converts account names to the half-width characters that Japanese bank (Zengin) files allow.
const SMALL_KANA = "ァィゥェォッャュョヮヵヶヲ";
const LARGE_KANA = "アイウエオツヤユヨワカケオ";
const HIRAGANA_TO_KATAKANA = 0x60;

const HALF_WIDTH = new Map(
  Array.from({ length: 0xff9f - 0xff70 }, (_, index) => String.fromCharCode(0xff71 + index)).map(
    (half) => [half.normalize("NFKD"), half],
  ),
);

/** The name cut to `maxBytes`, or `undefined` if it cannot be converted, as with kanji. */
export function bankName(name: string, maxBytes: number): string | undefined {
  const written = name
    .replaceAll("゛", "\u3099")
    .replaceAll("゜", "\u309a")
    .normalize("NFKD")
    .toUpperCase()
    .replace(/[ぁ-ゖ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) + HIRAGANA_TO_KATAKANA))
    .replace(/[ー‐−–—―]/g, "-")
    .replaceAll("・", ".")
    .replace(/./gu, (letter) => LARGE_KANA[SMALL_KANA.indexOf(letter)] ?? letter)
    .replace(/./gu, (letter) => HALF_WIDTH.get(letter) ?? letter)
    .trim();
  if (!/^[0-9A-Z ().ｱ-ﾟ-]+$/.test(written)) return undefined;
  // Cutting between a kana and its voicing mark would change the letter, so both are dropped.
  return written.slice(0, /[ﾞﾟ]/.test(written[maxBytes] ?? "") ? maxBytes - 1 : maxBytes);
}
