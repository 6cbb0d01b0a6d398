// A path's "stem" is the prefix that no normalization can change. A path with too many readings to
// list is classified by every route that could match below its stem.
import { pathOf, toAscii } from "./readings.ts";

/** What some step in readings.ts may change, apart from "..". An escape above ASCII stays. */
const CHANGEABLE = /[\\;#\0- ]|%(?![89a-f][0-9a-f])|\/\.?\/|$/i;

/** Whether decoding escapes and dropping spaces, in any order, can produce a ".." segment. */
function mayContainDotDot(path: string): boolean {
  const kept: string[] = [];
  for (let character of path) {
    while (kept.at(-2) === "%" && /^[0-7][0-9a-f]$/i.test(`${kept.at(-1)}${character}`)) {
      character = decodeURIComponent(kept.splice(-2).join("") + character);
    }
    if (character > " ") kept.push(character);
  }
  return /[/\\]\.\./.test(kept.join(""));
}

/**
 * Whole segments with which every reading of a request target starts.
 *
 * @example stemOf("/pay/return/a%2Fb") // "/pay/return/"
 */
export function stemOf(target: string): string {
  const path = pathOf(target);
  if (mayContainDotDot(path)) return "/";
  return toAscii(path.slice(0, path.lastIndexOf("/", path.search(CHANGEABLE)) + 1));
}
