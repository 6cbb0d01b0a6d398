// Translates our routes into Envoy matches. A match may only err toward the filter: a core or open
// match may miss a request, and a gated match may catch too many, because the filter then
// classifies the request exactly. The opposite error would let a request skip the pass check. Each
// regular expression stays under Envoy's default program size of 100.
import type { Route } from "../../contracts/config/routes.ts";
import {
  METHODS,
  type MethodSet,
  methodSetOf,
  methodsOf,
  OVERRIDE_HEADERS,
  POST,
} from "../../contracts/paths/methods.ts";
import {
  hasInnerStar,
  literalPartOf,
  type Pattern,
  patternOf,
} from "../../contracts/paths/pattern.ts";

/** A header's exact value, or a regular expression on it. A missing header matches neither. */
export type HeaderTest = { name: string; isNegated?: boolean } & (
  { regex: string; exact?: never } | { exact: string; regex?: never }
);

/** Its path has no `*`: what follows an inner `*` is among the header tests. */
export interface Match extends Pattern {
  ignoresCase: boolean;
  headers: HeaderTest[];
}

const FORWARDED_HOST = "x-forwarded-host";

/** A byte that no path normalization changes and that is not a dot, or an escape above ASCII. */
const INERT = String.raw`(?:[!"$&-\-0-:<->@-\[\]-~]|%[89A-Fa-f][0-9A-Fa-f])`;

/** Matches a path that every server interprets alike: see contracts/paths/readings.ts. */
export const isPlain: HeaderTest = {
  name: ":path",
  regex: String.raw`(?:/\.*${INERT}(?:\.|${INERT})*)*/?(?:\?\C*)?`,
};

const noForwardedHost = { name: FORWARDED_HOST, regex: String.raw`\C+`, isNegated: true };

function hostPattern(host: string, wildcard = String.raw`\C*`): string {
  const name = host.replace(/[.[\]]/g, String.raw`\$&`).replace("*", wildcard);
  return String.raw`(?i:${name})\.?(?::\d*)?`;
}

function authorityIs(host: string): HeaderTest {
  return { name: ":authority", regex: hostPattern(host) };
}

function visitorAuthorityIs(host: string, origin: string | undefined): HeaderTest[] {
  return origin
    ? [authorityIs(host), { ...authorityIs(origin), isNegated: true }]
    : [authorityIs(host)];
}

/** Alternative header tests for a request that either host header may direct to `host`. */
function hostMayBe(host: string, origin: string | undefined): HeaderTest[][] {
  const inList = String.raw`(?:\C*,)?\s*${hostPattern(host)}\s*(?:,\C*)?`;
  const named = [visitorAuthorityIs(host, origin), [{ name: FORWARDED_HOST, regex: inList }]];
  return origin ? [...named, [authorityIs(origin), noForwardedHost]] : named;
}

/** Alternative header tests for a request whose host headers all direct it to `host`. */
function hostMustBe(host: string, origin: string | undefined): HeaderTest[][] {
  const forwarded = { name: FORWARDED_HOST, regex: hostPattern(host, String.raw`[\w.-]*`) };
  const authority = visitorAuthorityIs(host, origin);
  const direct = [
    [...authority, noForwardedHost],
    [...authority, forwarded],
  ];
  return origin ? [...direct, [authorityIs(origin), forwarded]] : direct;
}

/** One test for each way in which a request may name a method besides its own. */
const overrides: HeaderTest[] = [
  ...OVERRIDE_HEADERS.map((name) => ({ name, regex: String.raw`\C+` })),
  // A parameter whose name is `_method`, or has an escape that may make it so.
  { name: ":path", regex: String.raw`\C*[?&;]\+*(?:%|[_.](?i:method|[a-z]*%))\C*` },
];

function methodIn(methods: MethodSet): HeaderTest {
  const names = METHODS.filter((name) => methodSetOf(name) & methods);
  return { name: ":method", regex: names.join("|") };
}

/**
 * Alternative header tests for a request whose method, or its override, may match a gated route.
 */
function methodMayMatch(route: Route): HeaderTest[][] {
  const others = methodIn(~(methodsOf(route) | POST));
  if (others.regex === "") return [[]];
  return [[{ ...others, isNegated: true }], ...overrides.map((test) => [test])];
}

/**
 * The methods for which a core or open route skips the filter. An open route never does so for
 * POST, because the body may name a gated method.
 */
function methodMustMatch(route: Route): HeaderTest[][] {
  if (route.methods === undefined) return [[]];
  const sent = methodIn(route.class === "core" ? methodsOf(route) : methodsOf(route) & ~POST);
  return sent.regex === "" ? [] : [[sent]];
}

/** Where a route has `methods`, only a request that names no second method may skip the filter. */
export function hasNoOverride(route: Route): HeaderTest[] {
  if (route.methods === undefined) return [];
  return overrides.map((test) => ({ ...test, isNegated: true }));
}

/** Visible ASCII, apart from `/` and `?`. */
const ANY_SEGMENT = "[!-.0->@-~]+";

function segmentPattern(segment: string, ignoresCase: boolean): string {
  if (segment === "*") return ANY_SEGMENT;
  const escaped = segment.replace(/[$()+.[\]^{|}]/g, String.raw`\$&`);
  if (!ignoresCase) return escaped;
  // The flag (?i) would add the Unicode forms of k and s, which take up program size.
  return escaped.replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);
}

/**
 * One test for each segment from the first inner `*` on, since one for all could be too large.
 * Lenient tests take any letter case, and a final slash.
 */
function segmentTests({ path, isPrefix }: Pattern, isLenient: boolean): HeaderTest[] {
  const segments = path.split("/").slice(1);
  const star = segments.indexOf("*");
  const finalSlash = isLenient ? "/?" : "";
  const ending = isPrefix ? String.raw`(?:[/?]\C*)?` : String.raw`${finalSlash}(?:\?\C*)?`;
  return segments.flatMap((segment, index) => {
    const isLast = index === segments.length - 1;
    if (star === -1 || index < star || (segment === "*" && !isLast)) return [];
    const start = `(?:/${ANY_SEGMENT}){${index}}/${segmentPattern(segment, isLenient)}`;
    return [{ name: ":path", regex: start + (isLast ? ending : String.raw`/\C*`) }];
  });
}

function combined(
  pattern: Pattern,
  ignoresCase: boolean,
  hostSets: HeaderTest[][],
  methodSets: HeaderTest[][],
): Match[] {
  const segments = segmentTests(pattern, ignoresCase);
  return hostSets.flatMap((host) =>
    methodSets.map((method) => ({
      ...literalPartOf(pattern),
      ignoresCase,
      headers: [...method, ...host, ...segments],
    })),
  );
}

/** With and without a final slash, unless the prefix or the segment tests already take both. */
function spellingsOf(route: Route): Pattern[] {
  const { path, isPrefix } = patternOf(route);
  if (isPrefix || path === "/") return [{ path, isPrefix }];
  const bare = path.replace(/\/$/, "");
  return (hasInnerStar(route) ? [bare] : [bare, `${bare}/`]).map((it) => ({ path: it, isPrefix }));
}

/** Catches every plain target that some router may take for this route. */
export function gatedMatches(route: Route, origin: string | undefined): Match[] {
  const hostSets = route.host === undefined ? [[]] : hostMayBe(route.host, origin);
  const methodSets = methodMayMatch(route);
  return spellingsOf(route).flatMap((spelling) => combined(spelling, true, hostSets, methodSets));
}

/** Catches requests that are sent as this core or open route, whatever else they may be read as. */
export function ungatedMatches(route: Route, origin: string | undefined): Match[] {
  const hostSets = route.host === undefined ? [[]] : hostMustBe(route.host, origin);
  return combined(patternOf(route), false, hostSets, methodMustMatch(route));
}
