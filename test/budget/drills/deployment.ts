// Ours and the plain script side by side on one Sentinel group, so that one fault strikes them all.
import { startSentinelGroup, sendCommand } from "../../../tools/stack/sentinel.ts";
import { scratchFolder } from "../../support/fixtures.ts";
import { offer, until } from "./load.ts";
import { Network } from "./network.ts";
import { PlainScript } from "./plain-script.ts";
import { RULES, service } from "./services.ts";
import { Shoppers } from "./checkouts.ts";

// The Sentinels are patient except during a fault, so a busy machine causes no failover of its own.
const PATIENT_MS = 600_000;
const ALERT_MS = 1000;

export async function startArena(program, { serverArgs = [], cuts = false }) {
  await using cleanUp = new AsyncDisposableStack();
  const dataDir = cleanUp.use(scratchFolder()).path;
  const network = cleanUp.adopt(new Network(), (one) => one.close());
  const group = await startSentinelGroup({
    dataDir,
    program,
    serverArgs: ["--appendonly", "no", ...serverArgs],
    downAfterMs: PATIENT_MS,
    inFrontOf: cuts ? network.inFrontOf : undefined,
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
  const ours = sidecars.map(({ name, url }) => new Shoppers(name, [url]));
  const plain = [0, 1, 2].map((waitFor) => new PlainScript(redis, waitFor));
  for (const one of plain) cleanUp.defer(() => one.close());

  const [master, ...replicas] = group.servers;
  const contenders = [...ours, ...plain];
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
    contenders,
    promoted,
    offer: (count) => offer(contenders, count),
    /** Strikes while purchases are in flight. */
    async underLoad(strike) {
      await Promise.all([offer(contenders, 40), offer(contenders, 10).then(strike)]);
    },
    /** Silently stops the replication to these. */
    cut(cutOff) {
      const names = cutOff.map(({ name }) => name);
      network.hold((from, to) => from === master.name && names.includes(to));
    },
    /** Lets the Sentinels notice, and waits until they have replaced the master. */
    async failOver() {
      await setDownAfter(ALERT_MS);
      await promoted();
      await setDownAfter(PATIENT_MS);
    },
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}
