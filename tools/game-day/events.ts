// The faults and operations that the game day applies to the system, in order.
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { invariant } from "../../contracts/errors.ts";
import { readinessSchema } from "../../contracts/messages/readiness.ts";
import { loadConfig } from "../../service/config/load.ts";
import { read, readCampaign } from "../shared/api.ts";
import type { Part } from "../stack/part.ts";
import { readUntil } from "../shared/wait.ts";
import type { Books, Deployment } from "./deployment/deployment.ts";
import { CAMPAIGN } from "./site.ts";

/** An outage lasts longer than a Sentinel failover, and longer than a rate or a share stays valid. */
export const OUTAGE_MS = 6000;

export interface DayEvent {
  name: string;
  isInShortDay?: boolean;
  run(deployment: Deployment, signal: AbortSignal): Promise<void>;
}

type FindPart = (deployment: Deployment) => Part | Promise<Part>;

async function killFor(part: Part, signal: AbortSignal): Promise<void> {
  await part.kill();
  await sleep(OUTAGE_MS, undefined, { signal });
  await part.start();
}

async function freezeFor(part: Part, signal: AbortSignal): Promise<void> {
  part.freeze();
  await sleep(OUTAGE_MS, undefined, { signal }).finally(() => part.thaw());
}

function outages(
  name: string,
  inShortDay: "kill" | "freeze" | "neither",
  find: FindPart,
): DayEvent[] {
  return Object.entries({ kill: killFor, freeze: freezeFor }).map(([verb, act]) => ({
    name: `${verb} ${name}`,
    isInShortDay: verb === inShortDay,
    run: async (deployment, signal) => act(await find(deployment), signal),
  }));
}

async function redisMaster({ stores }: Deployment): Promise<Part> {
  const master = await readUntil(
    () => stores.redis.master(),
    (node) => node !== undefined,
  );
  invariant(master !== undefined, "the Sentinels agree on a master");
  return master;
}

async function redisReplica(deployment: Deployment): Promise<Part> {
  const master = await redisMaster(deployment);
  return deployment.stores.redis.servers.find((server) => server !== master) as Part;
}

/**
 * Keeping Envoy available is the platform's job, so the load balancer drains an Envoy before its
 * outage. The admitter must then give that Envoy's share to the other one.
 */
function withoutEnvoy(
  deployment: Deployment,
  name: "envoy-1" | "envoy-2",
  work: (part: Part) => Promise<void>,
): Promise<void> {
  return deployment.ingress.whileDrained(deployment.ports[name], () =>
    work(deployment.parts[name]),
  );
}

export async function restart(part: Part): Promise<void> {
  await part.stop();
  await part.start();
}

const SERVICES = ["admitter", "sidecar-1", "sidecar-2", "ledger"] as const;

/** Restarts the services as an upgrade does. A clean stop runs code that a crash does not. */
async function restartServices({ parts }: Deployment): Promise<void> {
  for (const name of SERVICES) await restart(parts[name]);
}

/** Envoys learn the new key before the Worker signs with it. The old one goes on verifying. */
async function rotateKey(deployment: Deployment): Promise<void> {
  const { secrets, parts } = deployment;
  const newKey = `next:${randomBytes(32).toString("hex")}`;
  secrets.SURGEGATE_PASS_KEYS = `${newKey},${secrets.SURGEGATE_PASS_KEYS}`;
  await withoutEnvoy(deployment, "envoy-1", restart);
  await withoutEnvoy(deployment, "envoy-2", restart);
  await restart(parts.edge);
}

async function reloadConfig(deployment: Deployment, signal: AbortSignal): Promise<void> {
  const admitPerSecond = { start: 4, fallback: 4, max: 50 };
  await deployment.updateConfig({ admitPerSecond, budget: 200_000_000 });
  const { version } = await loadConfig({ config: deployment.config });
  for (const name of SERVICES) {
    const { configVersion } = await readUntil(
      () => read(deployment.endpoint(name), "/readyz", readinessSchema),
      (readiness) => readiness.configVersion === version,
      { signal },
    );
    invariant(configVersion === version, `the ${name} reloads its config`);
  }
}

/** Lowers the budget to a few seconds' worth of rewards, and waits for the campaign to close. */
export async function exhaustBudget(deployment: Books, signal: AbortSignal): Promise<void> {
  const status = (): ReturnType<typeof readCampaign> =>
    readCampaign(deployment.endpoint("sidecar-1"), CAMPAIGN);
  const { granted, stranded } = await readUntil(status, () => true, { signal });
  await deployment.updateConfig({ budget: granted + stranded + 60_000 });
  await readUntil(status, (campaign) => campaign.status === "closed", { signal, limitMs: 120_000 });
}

export const DAY_EVENTS: DayEvent[] = [
  ...outages("the admitter", "kill", ({ parts }) => parts.admitter),
  ...outages("a sidecar", "freeze", ({ parts }) => parts["sidecar-1"]),
  ...outages("the ledger", "kill", ({ parts }) => parts.ledger),
  ...outages("the Worker", "kill", ({ parts }) => parts.edge),
  {
    name: "kill a drained Envoy",
    run: (deployment, signal) =>
      withoutEnvoy(deployment, "envoy-1", (part) => killFor(part, signal)),
  },
  {
    name: "freeze a drained Envoy",
    run: (deployment, signal) =>
      withoutEnvoy(deployment, "envoy-2", (part) => freezeFor(part, signal)),
  },
  ...outages("the Redis master", "kill", redisMaster),
  ...outages("a Redis replica", "neither", redisReplica),
  ...outages("a Sentinel", "neither", ({ stores }) => stores.redis.sentinels[0] as Part),
  ...outages("MySQL", "freeze", ({ stores }) => stores.parts.mysql),
  ...outages("Kafka", "neither", ({ stores }) => stores.parts.kafka),
  ...outages("Prometheus", "neither", ({ stores }) => stores.parts.prometheus),
  { name: "restart each service cleanly", run: restartServices },
  { name: "rotate the pass key", isInShortDay: true, run: rotateKey },
  { name: "reload the config", isInShortDay: true, run: reloadConfig },
  { name: "exhaust the budget", isInShortDay: true, run: exhaustBudget },
];
