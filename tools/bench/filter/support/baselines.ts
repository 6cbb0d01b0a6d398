// What the filter is measured against, as entries of Envoy's `http_filters`.
import { typed } from "../../../../render/envoy/wasm.ts";
import { COOKIE, KEY } from "./passes.ts";

/** So high that nothing is shed, in the filter and in the baseline alike. */
export const RATE = 1_000_000;

const HTTP = "envoy.extensions.filters.http";

function jwtAuthn(more: object): object {
  const k = Buffer.from(KEY.secret).toString("base64url");
  const jwks = JSON.stringify({ keys: [{ kty: "oct", alg: "HS256", kid: KEY.id, k }] });
  const provider = {
    audiences: ["pass:sale"],
    from_cookies: [COOKIE],
    local_jwks: { inline_string: jwks },
    ...more,
  };
  const rules = [{ match: { prefix: "/sale" }, requires: { provider_name: "pass" } }];
  const config = { providers: { pass: provider }, rules };
  return { name: "jwt", typed_config: typed(`${HTTP}.jwt_authn.v3.JwtAuthentication`, config) };
}

const always = { runtime_key: "always", default_value: { numerator: 100 } };
const localRateLimit = {
  name: "limit",
  typed_config: typed(`${HTTP}.local_ratelimit.v3.LocalRateLimit`, {
    stat_prefix: "limit",
    token_bucket: { max_tokens: RATE, tokens_per_fill: RATE, fill_interval: "1s" },
    filter_enabled: always,
    filter_enforced: always,
  }),
};

export const nativeFilters = [jwtAuthn({}), localRateLimit];
export const cachingNativeFilters = [
  jwtAuthn({ jwt_cache_config: { jwt_cache_size: 10_000 } }),
  localRateLimit,
];

export function plainWasmFilter(filename: string): object[] {
  const config = { vm_config: { runtime: "envoy.wasm.runtime.v8", code: { local: { filename } } } };
  return [{ name: "empty", typed_config: typed(`${HTTP}.wasm.v3.Wasm`, { config }) }];
}
