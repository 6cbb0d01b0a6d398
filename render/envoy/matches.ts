// Which requests Envoy takes for each of our routes. A core or open match may miss a request, which
// then meets the filter. A gated match may catch too much. An error the other way would be a leak.
// Each regular expression stays under Envoy's default program size of 100.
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

/** A missing header does not match the expression. */
export interface HeaderTest {
  name: string;
  regex: string;
  isNegated?: boolean;
}

/** Its path has no `*`: what follows an inner `*` is among the header tests. */
export interface Match extends Pattern {
  ignoresCase: boolean;
  headers: HeaderTest[];
}

const FORWARDED_HOST = "x-forwarded-host";

/** Neither a dot nor a byte that some reading changes. An escape above ASCII stays as it is. */
const INERT = String.raw`(?:[!"$&-\-0-:<->@-\[\]-~]|%[89A-Fa-f][0-9A-Fa-f])`;

/** A target with one reading: each segment has an inert byte, and nothing else but dots. */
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

/** The sets of headers under which some reading of the host is `host`. */
function anyReadingIs(host: string, origin: string | undefined): HeaderTest[][] {
  const inList = String.raw`(?:\C*,)?\s*${hostPattern(host)}\s*(?:,\C*)?`;
  const named = [visitorAuthorityIs(host, origin), [{ name: FORWARDED_HOST, regex: inList }]];
  return origin ? [...named, [authorityIs(origin), noForwardedHost]] : named;
}

/** The sets of headers under which every reading of the host is `host`. */
function everyReadingIs(host: string, origin: string | undefined): HeaderTest[][] {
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

/** The sets of headers under which some reading of the method is one of a gated route's. */
function anyMethodIsOf(route: Route): HeaderTest[][] {
  const others = methodIn(~(methodsOf(route) | POST));
  if (others.regex === "") return [[]];
  return [[{ ...others, isNegated: true }], ...overrides.map((test) => [test])];
}

/** The methods that a core or open route settles. A POST may go past an open one, as another method. */
function sentMethodIsOf(route: Route): HeaderTest[][] {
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
  const hostSets = route.host === undefined ? [[]] : anyReadingIs(route.host, origin);
  const methodSets = anyMethodIsOf(route);
  return spellingsOf(route).flatMap((spelling) => combined(spelling, true, hostSets, methodSets));
}

/** Catches requests that are sent as this core or open route, whatever else they may be read as. */
export function ungatedMatches(route: Route, origin: string | undefined): Match[] {
  const hostSets = route.host === undefined ? [[]] : everyReadingIs(route.host, origin);
  return combined(patternOf(route), false, hostSets, sentMethodIsOf(route));
}
