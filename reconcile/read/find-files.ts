// Finds a source's files by its pattern, and takes the day and the merchant from their names.
import { glob, stat } from "node:fs/promises";
import { relative, resolve } from "node:path";
import { type Day, isDay } from "../days.ts";
import { CONTROL_SUFFIX } from "./control-file.ts";

export interface FoundFile {
  path: string;
  /** Relative to the config file. */
  name: string;
  day?: Day;
  merchant?: string;
  /** The pattern allows no other file for its day and merchant. */
  isOnlyOne: boolean;
}

const WILDCARDS: Record<string, string> = {
  "{day}": "(?<day>\\d{4}[-_./]?\\d\\d[-_./]?\\d\\d)",
  "{merchant}": "(?<merchant>[^/]+)",
  "**/": "(?:.*/)?",
  "*": "[^/]*?",
  "?": "[^/]",
};
const WILDCARD = /(\{day\}|\{merchant\}|\*\*\/|\*|\?)/;

function matcherOf(pattern: string): RegExp {
  const parts = pattern.split(WILDCARD).map((part, index, all) => {
    const isRepeat = part.startsWith("{") && all.indexOf(part) < index;
    if (index % 2 === 0) return RegExp.escape(part);
    return isRepeat ? `\\k<${part.slice(1, -1)}>` : WILDCARDS[part];
  });
  return new RegExp(`^${parts.join("")}$`);
}

export async function findFiles(pattern: string, directory: string): Promise<FoundFile[]> {
  const matcher = matcherOf(pattern.replace(/^\.\//, ""));
  const paths = await Array.fromAsync(
    glob(pattern.replace(/(\{day\}|\{merchant\})+\*?/g, "*"), { cwd: directory }),
  );
  const found: FoundFile[] = [];
  for (const written of paths.sort()) {
    const match = matcher.exec(written);
    const hasPlaceholders = /\{(day|merchant)\}/.test(pattern);
    if (written.endsWith(CONTROL_SUFFIX) || (hasPlaceholders && match === null)) continue;
    const path = resolve(directory, written);
    if ((await stat(path).catch(() => undefined))?.isDirectory()) continue;

    const day = match?.groups?.day?.replace(/^(\d{4})\D?(\d\d)\D?(\d\d)$/, "$1-$2-$3");
    found.push({
      path,
      name: relative(directory, path),
      day: day !== undefined && isDay(day) ? day : undefined,
      merchant: match?.groups?.merchant,
      isOnlyOne: !/[*?[]/.test(pattern),
    });
  }
  return found;
}
