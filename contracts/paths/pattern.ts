import { toAscii } from "./readings.ts";

export interface Pattern {
  /**
   * In ASCII. A segment that is `*` stands for any one segment that is not empty. A prefix has no
   * trailing slash, and covers itself and all below it.
   */
  path: string;
  isPrefix: boolean;
}

export function patternOf({ path }: { path: string }): Pattern {
  const isPrefix = path.endsWith("/*");
  return { path: toAscii(isPrefix ? path.slice(0, -2) : path), isPrefix };
}

/** For matchers with no inner wildcard: cuts the pattern at its first `*` and makes it a prefix. */
export function literalPartOf(pattern: Pattern): Pattern {
  const star = pattern.path.indexOf("/*");
  return star === -1 ? pattern : { path: pattern.path.slice(0, star), isPrefix: true };
}

export function hasInnerStar(route: { path: string }): boolean {
  return patternOf(route).path.includes("*");
}

export function pathMatcher({ path, isPrefix }: Pattern): (path: string) => boolean {
  const literals = path.split("*").map((literal) => RegExp.escape(literal));
  const expression = new RegExp(`^${literals.join("[^/]+")}${isPrefix ? "(?:/|$)" : "$"}`);
  return (candidate) => expression.test(candidate);
}

/** Whether some router may match one path to both, in any letter case and with any final slash. */
export function mayOverlap(one: Pattern, other: Pattern): boolean {
  const segmentsOf = ({ path }: Pattern): string[] =>
    path.toLowerCase().replace(/\/$/, "").split("/");
  const [ones, others] = [segmentsOf(one), segmentsOf(other)];
  if (ones.length > others.length) return mayOverlap(other, one);
  if (ones.length < others.length && !one.isPrefix) return false;
  return ones.every((own, index) => own === others[index] || own === "*" || others[index] === "*");
}

export function hostMatches(pattern: string | undefined, host: string): boolean {
  if (pattern === undefined) return true;
  return pattern.startsWith("*.") ? host.endsWith(pattern.slice(1)) : host === pattern;
}

/** Whether a route, or a classified request, is one that the room and the filter may hold back. */
export function isGated(routed: { class: string }): boolean {
  return routed.class === "checkout" || routed.class === "browse" || routed.class === "ambiguous";
}
