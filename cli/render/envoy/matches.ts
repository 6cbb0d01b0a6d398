// Which requests Envoy takes for each of our routes. A core match may miss a request, which then
// meets the filter. A gated match may catch too much. An error the other way would be a bypass.
// Each regular expression stays under Envoy's default program size of 100.
import type { Route } from "../../../contracts/config/routes.ts";
import { type Pattern, patternOf } from "../../../contracts/paths/pattern.ts";

/** A missing header does not match the expression. */
export interface HeaderTest {
  name: string;
  regex: string;
  isNegated?: boolean;
}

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

/** Catches every plain target that some router may take for this route. */
export function gatedMatches(route: Route, origin: string | undefined): Match[] {
  const { path, isPrefix } = patternOf(route);
  const bare = path.replace(/\/$/, "");
  const spellings = isPrefix || path === "/" ? [path] : [bare, `${bare}/`];
  const headerSets = route.host === undefined ? [[]] : anyReadingIs(route.host, origin);
  return spellings.flatMap((spelling) =>
    headerSets.map((headers) => ({ path: spelling, isPrefix, ignoresCase: true, headers })),
  );
}

/** Catches requests that are sent as this route, whatever else they may be read as. */
export function coreMatches(route: Route, origin: string | undefined): Match[] {
  const headerSets = route.host === undefined ? [[]] : everyReadingIs(route.host, origin);
  return headerSets.map((headers) => ({ ...patternOf(route), ignoresCase: false, headers }));
}
