// Checks that Envoy refuses a gated request that has no pass. A filter that is missing from a
// listener reports no fault by itself, so only a real request can show that.
import { once } from "node:events";
import { type IncomingMessage, request as httpRequest } from "node:http";
import { request as httpsRequest } from "node:https";
import type { Config } from "../../contracts/config/config.ts";
import type { Route } from "../../contracts/config/routes.ts";
import { messageOf } from "../../contracts/errors.ts";
import { REFUSAL_HEADER } from "../../contracts/messages/forwarding.ts";
import { createClassifier } from "../../contracts/paths/classify.ts";
import { patternOf } from "../../contracts/paths/pattern.ts";
import { USER_AGENT } from "../../service/http/outgoing.ts";
import type { Fault } from "./checks.ts";

const TIMEOUT_MS = 5000;
/** It fills each wildcard, so that the request is unlikely to name anything in the app. */
const PLACEHOLDER = "surgegate-doctor";

const FIX =
  "Load the filter into this listener, and undo the off switch and any shadow mode. On Envoy " +
  "Gateway, check filter.envoyGateway (docs/guides/deploy-envoy.md#check-the-gate).";

interface Probe {
  /** The host that a visitor would use, if the config names any. */
  host: string | undefined;
  method: string;
  path: string;
}

export interface GateResult {
  faults: Fault[];
  /** Why the gate could not be checked. */
  skipped?: string;
}

function probeOf(route: Route, host: string | undefined): Probe {
  const { path, isPrefix } = patternOf(route);
  const { methods = ["GET"] } = route;
  return {
    host: host?.replace("*", PLACEHOLDER),
    method: methods.find((it) => it === "GET") ?? methods[0] ?? "GET",
    path: new URL((isPrefix ? `${path}/*` : path).replaceAll("*", PLACEHOLDER), "http://host")
      .pathname,
  };
}

/** One gated request for each host, since a listener may have a filter chain for each. */
function probesOf({ routes, edge }: Config): Probe[] {
  const classify = createClassifier(routes);
  const ownHosts = [URL.parse(edge.url ?? "")?.hostname, ...edge.hosts];
  const gated = routes
    .filter((route) => route.room !== undefined)
    .flatMap((route) => (route.host ? [route.host] : ownHosts).map((host) => probeOf(route, host)))
    .filter(
      ({ host = "", method, path }) =>
        "room" in classify(host, path, { method, headers: new Headers() }),
    );
  // If the request does get through, it should do as little as possible in the app.
  const risk = ({ method, path }: Probe): number =>
    (method === "GET" ? 0 : 2) + (path.includes(PLACEHOLDER) ? 0 : 1);
  const byHost = Map.groupBy(
    gated.toSorted((a, b) => risk(a) - risk(b)),
    ({ host }) => host,
  );
  return [...byHost.values()].flatMap((probes) => probes.slice(0, 1));
}

/** Addresses the request as the Worker would. `fetch` cannot set `Host`, so this uses node:http. */
async function send(envoyUrl: string, probe: Probe, origin?: string): Promise<IncomingMessage> {
  const url = new URL(probe.path, envoyUrl);
  const visitorHost = probe.host ?? url.host;
  const headers = {
    host: origin === undefined ? visitorHost : new URL(origin).host,
    "x-forwarded-host": visitorHost,
    "user-agent": USER_AGENT,
  };
  const options = {
    method: probe.method,
    headers,
    agent: false,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  };
  const request = (url.protocol === "https:" ? httpsRequest : httpRequest)(url, options).end();
  const [response] = (await once(request, "response")) as [IncomingMessage];
  return response.destroy();
}

/** Rejects if Envoy cannot be reached. */
async function checkEnvoy(envoyUrl: string, config: Config): Promise<Fault[]> {
  const faults: Fault[] = [];
  for (const probe of probesOf(config)) {
    const { statusCode, headers } = await send(envoyUrl, probe, config.edge.origin);
    if (headers[REFUSAL_HEADER.toLowerCase()] === "pass_required") continue;
    const problem =
      `${probe.method} ${probe.host ?? ""}${probe.path} with no pass was not refused by the filter ` +
      `at ${envoyUrl} (HTTP ${statusCode}), so visitors can go round the line`;
    faults.push({ problem, fix: FIX });
  }
  return faults;
}

export function hasGate({ mode, filter, routes }: Config): boolean {
  return mode === "enforce" && filter.requirePass && routes.some(({ room }) => room !== undefined);
}

/** Checks each of `envoyUrls`, or without them `edge.origin`. */
export async function checkGate(config: Config, envoyUrls?: string[]): Promise<GateResult> {
  if (envoyUrls !== undefined) {
    const checks = envoyUrls.map((url) =>
      checkEnvoy(url, config).catch((error: unknown): Fault[] => [
        {
          problem: `Envoy does not answer at ${url}: ${messageOf(error)}`,
          fix: "Correct --envoy.",
        },
      ]),
    );
    return { faults: (await Promise.all(checks)).flat() };
  }
  const advice = "Name Envoy's listener with --envoy.";
  const { origin } = config.edge;
  if (origin === undefined) return { faults: [], skipped: `edge.origin is not set. ${advice}` };
  try {
    return { faults: await checkEnvoy(origin, config) };
  } catch (error) {
    // An origin is often closed to everyone but Cloudflare, and that is no fault.
    const skipped = `${origin} cannot be reached from here (${messageOf(error)}). ${advice}`;
    return { faults: [], skipped };
  }
}
