// Each fault is injected once a quarter of the budget is spent. A second of load is 100 purchases.
// `needsRelays`: the fault holds up traffic, so each server needs a relay in front of it.
// `plainOverspends`: the plain script is certain to overspend.
// `mayLoseGrants`: Redis loses writes that a replica acknowledged.
import { cp, rm } from "node:fs/promises";
import { expect } from "vitest";
import { sendCommand } from "../../../tools/stack/sentinel.ts";
import { until } from "./load.ts";

async function killAndFailOver(deployment, nodes = [deployment.master]) {
  await deployment.underLoad(() => Promise.all(nodes.map((node) => node.kill())));
  await deployment.failOver();
  deployment.network.heal();
}

async function cutThenKill(deployment, cutOff, killed = [deployment.master]) {
  deployment.cut(cutOff);
  await deployment.sendLoad(90);
  await deployment.refreshSentinels();
  await killAndFailOver(deployment, killed);
}

// The ledger stays with the Sentinels, so it loads the new master while the old one is still asked.
async function isolate(deployment) {
  deployment.network.isolate([deployment.master.name, "usual", "unwaited", "plain"]);
  await Promise.all([deployment.sendLoad(300), deployment.failOver()]);
  deployment.network.heal();
}

/** The Sentinels do not notice, so the replicas copy whatever the master comes back with. */
async function restart(deployment, whileDown = async () => {}) {
  await deployment.underLoad(() => deployment.master.kill());
  await whileDown();
  await deployment.master.start();
}

const eraseDisk = ({ master }) => rm(master.dataDir, { recursive: true });

/** Copies the master's disk, and gives the way to put the copy back. */
async function copyDisk(deployment) {
  const { dataDir } = deployment.master;
  await cp(dataDir, `${dataDir}-copy`, { recursive: true });
  return () =>
    eraseDisk(deployment).then(() => cp(`${dataDir}-copy`, dataDir, { recursive: true }));
}

async function restartFromOldDisk(deployment) {
  const putBack = await copyDisk(deployment);
  await deployment.sendLoad(90);
  await restart(deployment, putBack);
}

export const REDIS_FAULTS = [
  { name: "master killed", inject: (deployment) => killAndFailOver(deployment) },
  {
    name: "replicas cut off, then master killed",
    needsRelays: true,
    plainOverspends: true,
    inject: (deployment) => cutThenKill(deployment, deployment.replicas),
  },
  {
    name: "master isolated with its clients",
    needsRelays: true,
    plainOverspends: true,
    inject: isolate,
  },
  {
    name: "master isolated, with min-replicas-to-write",
    needsRelays: true,
    serverArgs: ["--min-replicas-to-write", "1", "--min-replicas-max-lag", "1"],
    inject: isolate,
  },
  {
    name: "one replica cut off, then master killed",
    needsRelays: true,
    inject: (deployment) => cutThenKill(deployment, [deployment.replicas[0]]),
  },
  {
    name: "one replica cut off, then master and fresh replica killed",
    needsRelays: true,
    plainOverspends: true,
    mayLoseGrants: true,
    inject(deployment) {
      const [stale, fresh] = deployment.replicas;
      return cutThenKill(deployment, [stale], [deployment.master, fresh]);
    },
  },
  {
    name: "one replica cut off, and promoted for its priority",
    needsRelays: true,
    plainOverspends: true,
    mayLoseGrants: true,
    async inject(deployment) {
      const [stale] = deployment.replicas;
      await sendCommand(stale, "CONFIG", "SET", "replica-priority", "1");
      await cutThenKill(deployment, [stale]);
      expect(await deployment.group.master()).toBe(stale);
    },
  },
  {
    name: "master restarts empty",
    plainOverspends: true,
    mayLoseGrants: true,
    inject: (deployment) => restart(deployment, () => eraseDisk(deployment)),
  },
  {
    name: "master restarts from an old snapshot",
    plainOverspends: true,
    mayLoseGrants: true,
    inject: (deployment) =>
      sendCommand(deployment.master, "SAVE").then(() => restartFromOldDisk(deployment)),
  },
  {
    name: "master restarts without the end of its append-only file",
    serverArgs: ["--appendonly", "yes"],
    plainOverspends: true,
    mayLoseGrants: true,
    inject: restartFromOldDisk,
  },
  {
    name: "master restarts, with appendfsync always",
    serverArgs: ["--appendonly", "yes", "--appendfsync", "always"],
    inject: (deployment) => restart(deployment),
  },
  {
    name: "FLUSHALL",
    plainOverspends: true,
    mayLoseGrants: true,
    inject: (deployment) => deployment.underLoad(() => sendCommand(deployment.master, "FLUSHALL")),
  },
  {
    // redis#6062: a manual failover discards acknowledged writes.
    name: "planned failover",
    async inject(deployment) {
      const { sentinels, config } = deployment.group;
      const failOver = () =>
        until(() => sendCommand(sentinels[0], "SENTINEL", "FAILOVER", config.name));
      await Promise.all([deployment.sendLoad(200), deployment.sendLoad(10).then(failOver)]);
      await deployment.promoted();
    },
  },
  {
    // ioredis#1314: the client stays on a hung master. The master is never resumed here.
    name: "master hangs",
    async inject(deployment) {
      await deployment.underLoad(() => deployment.master.freeze());
      const answers = await deployment.ours[0].sendBatch();
      // With no `problem`, it is the sidecar that answered, and not the client that gave up.
      for (const answer of answers) expect(answer).toEqual({ outcome: "pending", rewardAmount: 0 });
      await deployment.failOver();
    },
  },
  {
    // PyrateLimiter#182: the script is not loaded again.
    name: "scripts flushed, then master killed",
    async inject(deployment) {
      const flush = (server) => sendCommand(server, "SCRIPT", "FLUSH");
      await deployment.underLoad(() => Promise.all(deployment.group.servers.map(flush)));
      await Promise.all(deployment.ours.map((checkouts) => checkouts.replay()));
      await killAndFailOver(deployment);
    },
  },
];
