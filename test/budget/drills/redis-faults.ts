// Each fault strikes once a quarter of the budget is spent. A second of load is 100 purchases.
// `cuts`: it needs the relays. `fools`: the plain script is sure to overspend.
// `mayLose`: Redis loses writes that a replica acknowledged.
import { cp, rm } from "node:fs/promises";
import { expect } from "vitest";
import { sendCommand } from "../../../tools/stack/sentinel.ts";
import { until } from "./load.ts";

async function killAndFailOver(arena, nodes = [arena.master]) {
  await arena.underLoad(() => Promise.all(nodes.map((node) => node.kill())));
  await arena.failOver();
  arena.network.heal();
}

async function cutThenKill(arena, cutOff, killed = [arena.master]) {
  arena.cut(cutOff);
  await arena.offer(90);
  await killAndFailOver(arena, killed);
}

// The ledger stays with the Sentinels, so it loads the new master while the old one is still asked.
async function isolate(arena) {
  arena.network.isolate([arena.master.name, "usual", "unwaited", "plain"]);
  await Promise.all([arena.offer(300), arena.failOver()]);
  arena.network.heal();
}

/** The Sentinels do not notice, so the replicas copy whatever the master comes back with. */
async function restart(arena, whileDown = async () => {}) {
  await arena.underLoad(() => arena.master.kill());
  await whileDown();
  await arena.master.start();
}

const eraseDisk = ({ master }) => rm(master.dataDir, { recursive: true });

/** Copies the master's disk, and gives the way to put the copy back. */
async function copyDisk(arena) {
  const { dataDir } = arena.master;
  await cp(dataDir, `${dataDir}-copy`, { recursive: true });
  return () => eraseDisk(arena).then(() => cp(`${dataDir}-copy`, dataDir, { recursive: true }));
}

async function restartFromOldDisk(arena) {
  const putBack = await copyDisk(arena);
  await arena.offer(90);
  await restart(arena, putBack);
}

export const REDIS_FAULTS = [
  { name: "master killed", strike: (arena) => killAndFailOver(arena) },
  {
    name: "replicas cut off, then master killed",
    cuts: true,
    fools: true,
    strike: (arena) => cutThenKill(arena, arena.replicas),
  },
  { name: "master isolated with its clients", cuts: true, fools: true, strike: isolate },
  {
    name: "master isolated, with min-replicas-to-write",
    cuts: true,
    serverArgs: ["--min-replicas-to-write", "1", "--min-replicas-max-lag", "1"],
    strike: isolate,
  },
  {
    name: "one replica cut off, then master killed",
    cuts: true,
    strike: (arena) => cutThenKill(arena, [arena.replicas[0]]),
  },
  {
    name: "one replica cut off, then master and fresh replica killed",
    cuts: true,
    fools: true,
    mayLose: true,
    strike(arena) {
      const [stale, fresh] = arena.replicas;
      return cutThenKill(arena, [stale], [arena.master, fresh]);
    },
  },
  {
    name: "one replica cut off, and promoted for its priority",
    cuts: true,
    fools: true,
    mayLose: true,
    async strike(arena) {
      const [stale] = arena.replicas;
      await sendCommand(stale, "CONFIG", "SET", "replica-priority", "1");
      await cutThenKill(arena, [stale]);
      expect(await arena.group.master()).toBe(stale);
    },
  },
  {
    name: "master restarts empty",
    fools: true,
    mayLose: true,
    strike: (arena) => restart(arena, () => eraseDisk(arena)),
  },
  {
    name: "master restarts from an old snapshot",
    fools: true,
    mayLose: true,
    strike: (arena) => sendCommand(arena.master, "SAVE").then(() => restartFromOldDisk(arena)),
  },
  {
    name: "master restarts without the end of its append-only file",
    serverArgs: ["--appendonly", "yes"],
    fools: true,
    mayLose: true,
    strike: restartFromOldDisk,
  },
  {
    name: "master restarts, with appendfsync always",
    serverArgs: ["--appendonly", "yes", "--appendfsync", "always"],
    strike: (arena) => restart(arena),
  },
  {
    name: "FLUSHALL",
    fools: true,
    mayLose: true,
    strike: (arena) => arena.underLoad(() => sendCommand(arena.master, "FLUSHALL")),
  },
  {
    // redis#6062: a manual failover discards acknowledged writes.
    name: "planned failover",
    async strike(arena) {
      const { sentinels, config } = arena.group;
      const failOver = () =>
        until(() => sendCommand(sentinels[0], "SENTINEL", "FAILOVER", config.name));
      await Promise.all([arena.offer(200), arena.offer(10).then(failOver)]);
      await arena.promoted();
    },
  },
  {
    // ioredis#1314: the client stays on a hung master. It is never thawed here.
    name: "master hangs",
    async strike(arena) {
      await arena.underLoad(() => arena.master.freeze());
      const answers = await arena.ours[0].sendBatch();
      // With no `problem`, it is the sidecar that answered, and not the client that gave up.
      for (const answer of answers) expect(answer).toEqual({ outcome: "pending", rewardAmount: 0 });
      await arena.failOver();
    },
  },
  {
    // PyrateLimiter#182: the script is not loaded again.
    name: "scripts flushed, then master killed",
    async strike(arena) {
      const flush = (server) => sendCommand(server, "SCRIPT", "FLUSH");
      await arena.underLoad(() => Promise.all(arena.group.servers.map(flush)));
      await Promise.all(arena.ours.map((shoppers) => shoppers.replay()));
      await killAndFailOver(arena);
    },
  },
];
