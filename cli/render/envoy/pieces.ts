// What goes into an Envoy whose routes are not ours. There the filter is wrapped in a matcher, which
// creates it for every request but the plain core ones, so no route has to change.
import type { Config } from "../../../contracts/config/config.ts";
import type { LoadedConfig } from "../../../service/service.ts";
import { admitterClusters } from "./clusters.ts";
import { coreMatches, gatedMatches, type HeaderTest, isPlain, type Match } from "./matches.ts";
import { forwardingFilter } from "./forwarding.ts";
import { originHost } from "./settings.ts";
import { accessLoggers, FILTER_NAME, typed, wasmFilter, WHILE_ENABLED } from "./wasm.ts";

export interface Pieces {
  /** In the order in which they must run. */
  httpFilters: object[];
  accessLoggers: object[];
  clusters: object[];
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

function mayOverlap(one: Match, other: Match): boolean {
  const [first, second] = [`${one.path.toLowerCase()}/`, `${other.path.toLowerCase()}/`];
  return first.startsWith(second) || second.startsWith(first);
}

/** For each core match: it holds, and no gated route that comes before it does. */
function corePredicates(config: Config): object[] {
  const origin = originHost(config);
  return config.routes.flatMap((route, index) => {
    if (route.class !== "core") return [];
    const earlierGated = config.routes
      .slice(0, index)
      .flatMap((earlier) => (earlier.class === "core" ? [] : gatedMatches(earlier, origin)));
    return coreMatches(route, origin).map((core) => {
      const rivals = earlierGated.filter((gated) => mayOverlap(core, gated));
      return all([matches(core), ...rivals.map((gated) => not(matches(gated)))]);
    });
  });
}

function filterOutsideCore(loaded: LoadedConfig, wasmPath: string): object {
  const execute = typed(`${COMPOSITE}.ExecuteFilterAction`, {
    typed_config: wasmFilter(loaded, wasmPath),
    sample_percent: WHILE_ENABLED,
  });
  const run = { action: { name: "filter", typed_config: execute } };
  const core = corePredicates(loaded.config);
  const unlessCore = { predicate: not(all([any(core), passes(isPlain)])), on_match: run };
  return {
    name: FILTER_NAME,
    typed_config: typed("envoy.extensions.common.matching.v3.ExtensionWithMatcher", {
      extension_config: { name: "composite", typed_config: typed(`${COMPOSITE}.Composite`) },
      xds_matcher:
        core.length === 0 ? { on_no_match: run } : { matcher_list: { matchers: [unlessCore] } },
    }),
  };
}

export function envoyPieces(loaded: LoadedConfig, wasmPath: string): Pieces {
  return {
    httpFilters: [filterOutsideCore(loaded, wasmPath), forwardingFilter(loaded.config)],
    accessLoggers: accessLoggers(loaded, wasmPath),
    clusters: admitterClusters(loaded.config),
  };
}
