// Runs Surgegate and the plain script side by side on one Sentinel group, so that one fault hits both.
import { startSentinelGroup, sendCommand } from "../../../tools/stack/sentinel.ts";
import { scratchFolder } from "../../support/fixtures.ts";
import { sendLoad, until } from "./load.ts";
import { Network } from "./network.ts";
import { PlainScript } from "./plain-script.ts";
import { RULES, service } from "./services.ts";
import { Checkouts } from "./checkouts.ts";

// The Sentinels have a long timeout except during a fault, so a busy machine causes no failover of its own.
const LONG_TIMEOUT_MS = 600_000;
const SHORT_TIMEOUT_MS = 1000;

export async function startDeployment(program, { serverArgs = [], needsRelays = false }) {
  await using cleanUp = new AsyncDisposableStack();
  const dataDir = cleanUp.use(scratchFolder()).path;
  const network = cleanUp.adopt(new Network(), (one) => one.close());
  const group = await startSentinelGroup({
    dataDir,
    program,
    serverArgs: ["--appendonly", "no", ...serverArgs],
    downAfterMs: LONG_TIMEOUT_MS,
    inFrontOf: needsRelays ? network.inFrontOf : undefined,
  });
  cleanUp.defer(() => group.stop());

  const redis = group.config;
  const campaigns = { usual: RULES, unwaited: RULES };
  const ledger = await service("ledger", "ledger", dataDir, { redis, campaigns });
  const sidecarFor = (name, settings) =>
    service("sidecar", name, dataDir, {
      redis: { ...redis, ...settings },
      ledger: { url: ledger.url },
      campaigns: { [name]: RULES },
    });
  const sidecars = [
    await sidecarFor("usual", {}),
    await sidecarFor("unwaited", { minReplicas: 0 }),
  ];
  const starts = [ledger, ...sidecars].map((one) => one.start());
  for (const one of [ledger, ...sidecars]) cleanUp.defer(() => one.kill());
  await Promise.all(starts).finally(() => Promise.allSettled(starts));
  const ours = sidecars.map(({ name, url }) => new Checkouts(name, [url]));
  const plain = [0, 1, 2].map((waitFor) => new PlainScript(redis, waitFor));
  for (const one of plain) cleanUp.defer(() => one.close());

  const [master, ...replicas] = group.servers;
  const designs = [...ours, ...plain];
  const setDownAfter = (ms) => {
    const setting = ["SET", redis.name, "down-after-milliseconds", String(ms)];
    return Promise.all(group.sentinels.map((one) => sendCommand(one, "SENTINEL", ...setting)));
  };
  const promoted = () => until(async () => ![master, undefined].includes(await group.master()));
  const owned = cleanUp.move();

  return {
    network,
    group,
    master,
    replicas,
    ledger,
    sidecars,
    ours,
    plain,
    designs,
    promoted,
    sendLoad: (count) => sendLoad(designs, count),
    /** Injects a fault while purchases are in flight. */
    async underLoad(inject) {
      await Promise.all([sendLoad(designs, 40), sendLoad(designs, 10).then(inject)]);
    },
    /** Silently stops the replication to these replicas. */
    cut(cutOff) {
      const names = cutOff.map(({ name }) => name);
      network.hold((from, to) => from === master.name && names.includes(to));
    },
    /**
     * A Sentinel chooses a replica by the offset and priority that it last read, and passes over one
     * that it has not read for 5 s. It reads them every 10 s, and again just before it chooses, without
     * waiting for the answers. This has it read them often, and waits until it has.
     */
    async refreshSentinels() {
      const sinceMs = performance.now();
      for (const sentinel of group.sentinels) {
        await sendCommand(sentinel, "SENTINEL", "DEBUG", "info-period", "200");
      }
      for (const sentinel of group.sentinels) {
        await until(async () => {
          const elapsedMs = performance.now() - sinceMs;
          const known = await sendCommand(sentinel, "SENTINEL", "REPLICAS", redis.name);
          return known.every(
            (fields) => Number(fields[fields.indexOf("info-refresh") + 1]) < elapsedMs,
          );
        });
      }
    },
    /** Lets the Sentinels notice, and waits until they have replaced the master. */
    async failOver() {
      await setDownAfter(SHORT_TIMEOUT_MS);
      await promoted();
      await setDownAfter(LONG_TIMEOUT_MS);
    },
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}
