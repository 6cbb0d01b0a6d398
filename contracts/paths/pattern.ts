import type { Route } from "../config/routes.ts";
import { toAscii } from "./readings.ts";

export interface Pattern {
  /** In ASCII. A prefix has no trailing slash, and covers itself and all below it. */
  path: string;
  isPrefix: boolean;
}

export function patternOf({ path }: Route): Pattern {
  const isPrefix = path.endsWith("/*");
  return { path: toAscii(isPrefix ? path.slice(0, -2) : path), isPrefix };
}

export function hostMatches(pattern: string | undefined, host: string): boolean {
  if (pattern === undefined) return true;
  return pattern.startsWith("*.") ? host.endsWith(pattern.slice(1)) : host === pattern;
}
