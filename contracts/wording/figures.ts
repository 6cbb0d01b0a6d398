// Figures as people read them, in the console, in alerts and in the event report.
export const UNKNOWN = "–";

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const precise = new Intl.NumberFormat("en", {
  maximumSignificantDigits: 2,
  maximumFractionDigits: 3,
  roundingPriority: "lessPrecision",
});
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** Shows whole numbers from 10 up, and two significant digits below that, down to 0.001. */
export const formatNumber = (value: number): string =>
  (value >= 10 ? whole : precise).format(value);
export const compact = (value: number): string => short.format(value);
export const perSecond = (value: number): string => `${formatNumber(value)}/s`;
export const milliseconds = (value: number): string => `${formatNumber(value)} ms`;
export const percent = (ratio: number): string => `${formatNumber(ratio * 100)}%`;
export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export function pluralize(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** The two largest units: "45 s", "3 min 5 s", "2 h 10 min", "3 d 4 h". */
export function formatDuration(exactSeconds: number): string {
  const seconds = Math.max(0, Math.round(exactSeconds));
  const parts = [
    { count: Math.floor(seconds / 86_400), unit: "d" },
    { count: Math.floor(seconds / 3600) % 24, unit: "h" },
    { count: Math.floor(seconds / 60) % 60, unit: "min" },
    { count: seconds % 60, unit: "s" },
  ];
  const first = parts.findIndex(({ count }) => count > 0);
  if (first === -1) return "0 s";
  const shown = parts.slice(first, first + 2).filter(({ count }) => count > 0);
  return shown.map(({ count, unit }) => `${whole.format(count)} ${unit}`).join(" ");
}

export function orUnknown(
  value: number | null | undefined,
  format: (value: number) => string,
): string {
  return typeof value === "number" ? format(value) : UNKNOWN;
}

/** A part with its share of the whole, such as "30 (12%)". */
export function withShare(part: number, total: number, format = formatNumber): string {
  return part > 0 && part <= total ? `${format(part)} (${percent(part / total)})` : format(part);
}
