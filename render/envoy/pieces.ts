// The snippets that users paste into an Envoy config of their own. The filter is wrapped in a
// matcher that skips it for unambiguous core and open requests, so their routes need no change.
import type { Config } from "../../contracts/config/config.ts";
import { isGated, mayOverlap, patternOf } from "../../contracts/paths/pattern.ts";
import type { LoadedConfig } from "../../service/service.ts";
import { admitterClusters } from "./clusters.ts";
import { forwardingFilter } from "./forwarding.ts";
import { localReplies } from "./local-replies.ts";
import {
  gatedMatches,
  hasNoOverride,
  type HeaderTest,
  isPlain,
  type Match,
  ungatedMatches,
} from "./matches.ts";
import { originHost } from "./settings.ts";
import { accessLoggers, FILTER_NAME, typed, wasmFilter, WHILE_ENABLED } from "./wasm.ts";

export interface Pieces {
  /** In the order in which they must run. */
  httpFilters: object[];
  accessLoggers: object[];
  clusters: object[];
  localReplies: object;
}

const COMPOSITE = "envoy.extensions.filters.http.composite.v3";

// Envoy wants two predicates at least in an "and" or an "or".
const all = (predicate: object[]): object =>
  predicate.length === 1 ? { ...predicate[0] } : { and_matcher: { predicate } };
const any = (predicate: object[]): object =>
  predicate.length === 1 ? { ...predicate[0] } : { or_matcher: { predicate } };
const not = (predicate: object): object => ({ not_matcher: predicate });

function header(name: string, valueMatch: object): object {
  const input = typed("envoy.type.matcher.v3.HttpRequestHeaderMatchInput", { header_name: name });
  return {
    single_predicate: { input: { name: "header", typed_config: input }, value_match: valueMatch },
  };
}

function passes({ name, regex, isNegated }: HeaderTest): object {
  const predicate = header(name, { safe_regex: { google_re2: {}, regex } });
  return isNegated ? not(predicate) : predicate;
}

function matches({ path, isPrefix, ignoresCase, headers }: Match): object {
  const itself = path === "" ? [] : [{ exact: path }, { prefix: `${path}?` }];
  const targets = isPrefix ? [...itself, { prefix: `${path}/` }] : itself;
  const letterCase = ignoresCase ? { ignore_case: true } : {};
  const pathMatches = any(targets.map((target) => header(":path", { ...target, ...letterCase })));
  return all([pathMatches, ...headers.map(passes)]);
}

/** One predicate for each core or open match: it matches, and no earlier gated route does. */
function ungatedPredicates(config: Config): object[] {
  const origin = originHost(config);
  return config.routes.flatMap((route, index) => {
    if (isGated(route)) return [];
    const earlierGated = config.routes
      .slice(0, index)
      .filter((earlier) => isGated(earlier) && mayOverlap(patternOf(earlier), patternOf(route)))
      .flatMap((earlier) => gatedMatches(earlier, origin));
    return ungatedMatches(route, origin).map((match) =>
      all([
        matches(match),
        ...hasNoOverride(route).map(passes),
        ...earlierGated.map((gated) => not(matches(gated))),
      ]),
    );
  });
}

function filterOutsideCore(loaded: LoadedConfig, wasmPath: string): object {
  const execute = typed(`${COMPOSITE}.ExecuteFilterAction`, {
    typed_config: wasmFilter(loaded, wasmPath),
    sample_percent: WHILE_ENABLED,
  });
  const run = { action: { name: "filter", typed_config: execute } };
  const ungated = ungatedPredicates(loaded.config);
  const unlessUngated = { predicate: not(all([any(ungated), passes(isPlain)])), on_match: run };
  return {
    name: FILTER_NAME,
    typed_config: typed("envoy.extensions.common.matching.v3.ExtensionWithMatcher", {
      extension_config: { name: "composite", typed_config: typed(`${COMPOSITE}.Composite`) },
      xds_matcher:
        ungated.length === 0
          ? { on_no_match: run }
          : { matcher_list: { matchers: [unlessUngated] } },
    }),
  };
}

export function envoyPieces(loaded: LoadedConfig, wasmPath: string): Pieces {
  return {
    httpFilters: [filterOutsideCore(loaded, wasmPath), forwardingFilter(loaded.config)],
    accessLoggers: accessLoggers(loaded, wasmPath),
    clusters: admitterClusters(loaded.config),
    localReplies: localReplies(loaded.config),
  };
}

/** What stays while the Wasm filter is switched off: the backend still needs the visitor's host. */
export function switchedOffPieces(config: Config): Pieces {
  const httpFilters = [forwardingFilter(config)];
  return { httpFilters, accessLoggers: [], clusters: [], localReplies: localReplies(config) };
}
