// Numbers and lengths of time, in the words of the visitor's language.
export const MINUTE = 60;
export const HOUR = 3600;
export const DAY = 86_400;

const UNITS = { day: DAY, hour: HOUR, minute: MINUTE, second: 1 };

const formats = new Map<string, Intl.NumberFormat>();

/** Formats are cached, because making one takes far longer than using it. */
export function formatNumber(
  value: number,
  language: string,
  options: Intl.NumberFormatOptions = {},
): string {
  const key = language + JSON.stringify(options);
  const format = formats.get(key) ?? new Intl.NumberFormat(language, options);
  formats.set(key, format);
  return format.format(value);
}

/** Exact, such as "1 min 30 sec". A caller who wants fewer units rounds first. */
export function formatDuration(seconds: number, language: string): string {
  // The short units of Arabic and Hindi are single letters, which few readers know.
  const unitDisplay = /^(?:ar|hi)\b/i.test(language) ? "long" : "short";
  const parts: string[] = [];
  let left = seconds;
  for (const [unit, length] of Object.entries(UNITS)) {
    const options = { style: "unit", unit, unitDisplay } as const;
    if (left >= length) parts.push(formatNumber(Math.floor(left / length), language, options));
    left %= length;
  }
  const text = parts.join(" ");
  return /^(?:ja|zh)\b/i.test(language) ? text.replaceAll(" ", "") : text;
}

/** A clock such as "1:02:05" on the last day, and days and hours before that. */
export function formatCountdown(seconds: number, language: string): string {
  if (seconds >= DAY) return formatDuration(seconds - (seconds % HOUR), language);
  const twoDigits = (value: number): string =>
    formatNumber(Math.floor(value) % 60, language, { minimumIntegerDigits: 2 });
  const hours = seconds >= HOUR ? `${formatNumber(Math.floor(seconds / HOUR), language)}:` : "";
  return `${hours}${twoDigits(seconds / MINUTE)}:${twoDigits(seconds)}`;
}
