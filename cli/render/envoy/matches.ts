// Envoy route matches for our routes. A core match may miss a request, which then meets the filter.
// A gated match may catch too much. Neither may err the other way, or the filter can be bypassed.
// Each regular expression stays under Envoy's default program size of 100.
import type { Route } from "../../../contracts/config/routes.ts";
import { toAscii } from "../../../contracts/paths/readings.ts";

export interface RouteMatch {
  prefix?: string;
  path?: string;
  path_separated_prefix?: string;
  case_sensitive?: boolean;
  headers?: object[];
}

const FORWARDED_HOST = "x-forwarded-host";

/** Neither a dot nor a byte that some reading changes. An escape above ASCII stays as it is. */
const INERT = String.raw`(?:[!"$&-\-0-:<->@-\[\]-~]|%[89A-Fa-f][0-9A-Fa-f])`;

/** A target with one reading: each segment has an inert byte, and nothing else but dots. */
const PLAIN_TARGET = String.raw`(?:/\.*${INERT}(?:\.|${INERT})*)*/?(?:\?\C*)?`;

function headerIs(name: string, regex: string): object {
  return { name, string_match: { safe_regex: { regex } } };
}

function hostPattern(host: string): string {
  const name = host.replace(/[.[\]]/g, String.raw`\$&`).replace("*", String.raw`\C*`);
  return String.raw`(?i:${name})\.?(?::\d*)?`;
}

const noForwardedHost = {
  name: FORWARDED_HOST,
  string_match: { exact: "" },
  treat_missing_header_as_empty: true,
};

function authorityIsOrigin(origin: string): object {
  return headerIs(":authority", hostPattern(origin));
}

function visitorAuthorityIs(host: string, origin: string | undefined): object[] {
  const named = headerIs(":authority", hostPattern(host));
  return origin ? [named, { ...authorityIsOrigin(origin), invert_match: true }] : [named];
}

/** The sets of headers under which some reading of the host is `host`. */
function anyReadingIs(host: string, origin: string | undefined): object[][] {
  const inList = String.raw`(?:\C*,)?\s*${hostPattern(host)}\s*(?:,\C*)?`;
  const named = [visitorAuthorityIs(host, origin), [headerIs(FORWARDED_HOST, inList)]];
  return origin ? [...named, [authorityIsOrigin(origin), noForwardedHost]] : named;
}

/** The sets of headers under which every reading of the host is `host`. */
function everyReadingIs(host: string, origin: string | undefined): object[][] {
  const forwarded = headerIs(FORWARDED_HOST, hostPattern(host).replace(String.raw`\C`, "[\\w.-]"));
  const authority = visitorAuthorityIs(host, origin);
  const direct = [
    [...authority, noForwardedHost],
    [...authority, forwarded],
  ];
  return origin ? [...direct, [authorityIsOrigin(origin), forwarded]] : direct;
}

function pathMatch(pattern: string): RouteMatch {
  if (pattern === "/*") return { prefix: "/" };
  const path = toAscii(pattern);
  return path.endsWith("/*") ? { path_separated_prefix: path.slice(0, -2) } : { path };
}

/** An exact path with and without its trailing slash. */
function slashVariants(pattern: string): string[] {
  if (pattern === "/" || pattern.endsWith("/*")) return [pattern];
  const bare = pattern.replace(/\/$/, "");
  return [bare, `${bare}/`];
}

/** Catches every plain target that some router may take for this route. */
export function gatedMatches({ path, host }: Route, origin: string | undefined): RouteMatch[] {
  const headerSets = host === undefined ? [undefined] : anyReadingIs(host, origin);
  return slashVariants(path).flatMap((variant) =>
    headerSets.map((headers) => ({ ...pathMatch(variant), case_sensitive: false, headers })),
  );
}

/** Catches requests that are sent as this route, whatever else they may be read as. */
export function coreMatches({ path, host }: Route, origin: string | undefined): RouteMatch[] {
  const headerSets = host === undefined ? [undefined] : everyReadingIs(host, origin);
  return headerSets.map((headers) => ({ ...pathMatch(path), headers }));
}

/** Narrows a match to targets with one reading. */
export function whenPlain(match: RouteMatch): RouteMatch {
  return { ...match, headers: [...(match.headers ?? []), headerIs(":path", PLAIN_TARGET)] };
}
