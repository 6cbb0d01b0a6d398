import type { PageSettings } from "../settings.ts";

/** Black or white, whichever reads better on a CSS colour. */
function textColorOn(hex: string): string {
  const digits = hex.length === 4 ? hex.replace(/\w/g, "$&$&") : hex;
  const channel = (start: number): number =>
    (Number.parseInt(digits.slice(start, start + 2), 16) / 255) ** 2.2;
  const luminance = 0.2126 * channel(1) + 0.7152 * channel(3) + 0.0722 * channel(5);
  return luminance > 0.179 ? "#000" : "#fff";
}

function variables(accent: string | undefined, background: string | undefined): string {
  const forAccent = accent && `--sg-accent:${accent};--sg-on-accent:${textColorOn(accent)};`;
  const forPage = background && `--sg-page:${background};--sg-on-page:${textColorOn(background)};`;
  return `:root{${forAccent ?? ""}${forPage ?? ""}}`;
}

/** CSS that replaces the default colours. Text stays readable whatever the operator chooses. */
export function colorStyles(colors: PageSettings["colors"]): string {
  if (Object.keys(colors).length === 0) return "";
  const light = variables(colors.accent, colors.background);
  const dark = variables(colors.darkAccent ?? colors.accent, colors.darkBackground);
  return `@media not (prefers-color-scheme:dark){${light}}@media (prefers-color-scheme:dark){${dark}}`;
}
