// The Lua filter that gives the backend the visitor's host, scheme and address. It is separate from
// the Wasm filter because it must also run on core routes, and while the Wasm filter is switched off.
import { readFileSync } from "node:fs";
import type { Config } from "../../contracts/config/config.ts";
import { hostOfUrl, visitorHosts } from "../../contracts/config/hosts.ts";
import { ECHO_PATH, NO_DIRECTIVE } from "../../contracts/messages/forwarding.ts";
import { CLOUDFLARE_RANGES, PRIVATE_RANGES } from "../../contracts/proxy-ranges.ts";
import { INVITE_LINK_PREFIX, INVITE_PARAMETER } from "../../contracts/tokens/invite.ts";
import { packageFile } from "../../service/package-file.ts";

export const FORWARDING_FILTER = "surgegate_forwarding";

const SCRIPTS = ["addresses.lua", "forwarding.lua"];

/** The config's schema admits only ASCII in these values, where JSON's strings are Lua's too. */
function luaValue(value: string | string[] | undefined): string {
  if (Array.isArray(value)) return `{ ${value.map(luaValue).join(", ")} }`;
  return value === undefined ? "nil" : JSON.stringify(value);
}

export function forwardingSettings(config: Config): Record<string, string | string[] | undefined> {
  const { origin } = config.edge;
  const { trustedProxies } = config.filter;
  return {
    originHost: origin && hostOfUrl(origin),
    hosts: visitorHosts(config),
    proxies: trustedProxies
      .filter((proxy) => proxy !== "cloudflare")
      .flatMap((proxy) => (proxy === "private" ? PRIVATE_RANGES : proxy)),
    cloudflare: trustedProxies.includes("cloudflare") ? CLOUDFLARE_RANGES : [],
    echoPath: ECHO_PATH,
    inviteQuery: `${INVITE_PARAMETER}=`,
    inviteLinkPrefix: INVITE_LINK_PREFIX,
    noDirective: NO_DIRECTIVE,
    selfHostedEdge: config.edge.selfHosted?.url,
  };
}

function luaSettings(config: Config): string {
  const settings = forwardingSettings(config);
  const fields = Object.entries(settings).map(([key, value]) => `  ${key} = ${luaValue(value)},\n`);
  return `local settings = {\n${fields.join("")}}\n`;
}

export function forwardingFilter(config: Config): object {
  const scripts = SCRIPTS.map((name) =>
    readFileSync(packageFile(`envoy-filter/forwarding/${name}`), "utf8"),
  );
  return {
    name: FORWARDING_FILTER,
    typed_config: {
      "@type": "type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua",
      // The request keeps the route that it matched by the origin's name, so no route has to change.
      clear_route_cache: false,
      default_source_code: { inline_string: [luaSettings(config), ...scripts].join("\n") },
    },
  };
}
