// Where each part of the local stack listens, and the overlay that tells the parts.
import type { Config, ConfigInput } from "../../contracts/config/config.ts";
import { hostOfUrl } from "../../contracts/config/hosts.ts";
import { host } from "../../contracts/config/routes.ts";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import { freePort, urlOf } from "../programs/ports.ts";
import { CPU_LIMIT, CPU_QUERY } from "../demo-shop/signal.ts";

export const DEFAULT_PORTS = {
  edge: 8787,
  envoy: 10_000,
  admitter: 8080,
  sidecar: 8081,
  ledger: 8082,
  reconcile: 8083,
  shop: 9000,
  redis: 6380,
};

export type PartName = keyof typeof DEFAULT_PORTS;
export type Ports = Partial<Record<PartName, number>>;

/** A port for each part that this config needs: the wanted one, or else any that is free. */
export async function choosePorts(config: Config, wanted: Ports): Promise<Ports> {
  const isNeeded: Record<string, boolean> = {
    shop: config.backend === undefined,
    redis: config.redis === undefined,
    reconcile: config.reconcile !== undefined,
  };
  const ports: Ports = {};
  for (const name of Object.keys(DEFAULT_PORTS) as PartName[]) {
    if (isNeeded[name] === false) continue;
    ports[name] = await freePort(wanted[name]).catch((cause: unknown) => {
      const advice = "Stop what is using it, or pass --free-ports.";
      throw new SurgegateError("cannot_listen", `${name} ${messageOf(cause)}. ${advice}`);
    });
  }
  return ports;
}

export function overlayFor(config: Config, ports: Ports, adminPort: number): ConfigInput {
  // The local edge takes the place of edge.url, whose host a browser may still be pointed at.
  const ownHost = host.safeParse(config.edge.url && hostOfUrl(config.edge.url)).data;
  const hosts = ownHost === undefined ? config.edge.hosts : [...config.edge.hosts, ownHost];
  // The local edge stands in for Cloudflare, so a client on this machine may play any visitor.
  const selfHosted = {
    trustedProxies: ["127.0.0.1"],
    addressHeader: "CF-Connecting-IP",
    ...(config.edge.selfHosted?.url && { url: urlOf(ports.edge) }),
  };
  const overlay: ConfigInput = {
    edge: { url: urlOf(ports.edge), origin: urlOf(ports.envoy), hosts, selfHosted },
    // Only the Worker is in front of this Envoy, and Envoy trusts the Worker without a list.
    filter: { trustedProxies: [], listen: { adminPort } },
    admitter: { url: urlOf(ports.admitter) },
    sidecar: { url: urlOf(ports.sidecar) },
    ledger: { url: urlOf(ports.ledger) },
  };
  if (ports.redis) overlay.redis = { url: `redis://127.0.0.1:${ports.redis}` };
  if (ports.reconcile) overlay.reconcile = { url: urlOf(ports.reconcile) };
  if (ports.shop) overlay.backend = urlOf(ports.shop);
  if (ports.shop && config.targets.signals.length === 0) {
    const cpu = {
      name: "shop-cpu",
      prometheus: urlOf(ports.shop),
      query: CPU_QUERY,
      limit: CPU_LIMIT,
    };
    overlay.targets = { signals: [cpu] };
  }
  return overlay;
}
