// The faults that a history can contain. Each fault arranges its own end, and may return a detail for the trace.
import { startLedger, startSidecar } from "./processes.ts";

/** Schedules the next step of a fault. The fault phase lasts until no step is left. */
export function later(world, action, withinMs = 500) {
  world.stepsToCome++;
  world.time.after(world.random.between(5, withinMs), async () => {
    await action();
    world.stepsToCome--;
  });
}

const clients = (world) => [...world.sidecars, ...world.ledgers];
const isReplica = (server) => server.isUp && server.master !== undefined;

/** What the Sentinels do with a server that they find: make it follow the elected master. */
export function rejoin({ servers, isolated }, server) {
  const isFree = !isolated.has(server) && !isolated.has(servers.elected);
  if (server !== servers.elected && isFree) servers.follow(server, servers.elected);
}

/** Promotes any replica, however stale. The others, and the clients, hear of it in their own time. */
async function failOver(world) {
  const { servers, random, isolated } = world;
  const replica = random.pick(servers.all.filter((one) => isReplica(one) && !isolated.has(one)));
  if (replica === undefined) return;
  await servers.promote(replica);
  world.note(() => `${replica.name} is promoted`);
  for (const server of servers.all) later(world, () => rejoin(world, server));
  for (const { redis } of clients(world)) later(world, () => redis.reconnect(), 300);
}

async function killMaster(world, whileDown = async (_server) => {}) {
  const { servers, random } = world;
  const master = servers.elected;
  if (!master.isUp) return;
  await servers.kill(master);
  await whileDown(master);
  if (random.chance(0.6)) later(world, () => failOver(world), 150);
  later(world, () => {
    servers.restart(master);
    for (const server of servers.all) later(world, () => rejoin(world, server), 200);
  });
}

function replace(world, processes, start, end) {
  const index = world.random.between(0, processes.length - 1);
  const old = processes[index];
  end(old);
  later(world, () => {
    if (processes[index] !== old) return;
    old.clock.isAlive = false;
    processes[index] = start(world);
  });
  return old.name;
}

const kill = ({ clock }) => (clock.isAlive = false);

/** These faults leave Redis's data alone, so they must strand nothing. */
export const AROUND_REDIS = {
  "a sidecar is killed": (world) => replace(world, world.sidecars, startSidecar, kill),
  "a ledger is killed": (world) => replace(world, world.ledgers, startLedger, kill),
  "a ledger stops": (world) => replace(world, world.ledgers, startLedger, (one) => one.stop()),
  "a ledger stalls": ({ ledgers, random, time }) => {
    const { name, clock } = random.pick(ledgers);
    clock.stalledUntilMs = time.elapsedMs + random.between(100, 900);
    return name;
  },
  "the database is down": (world) => {
    world.faultRates.isDatabaseDown = true;
    later(world, () => void (world.faultRates.isDatabaseDown = false));
  },
  "a process cannot reach Redis": (world) => {
    const { name, redis } = world.random.pick(clients(world));
    redis.isCutOff = true;
    later(world, () => void (redis.isCutOff = false));
    return name;
  },
};

/** While every replica must acknowledge, these lose no answer. */
export const FAILOVERS = {
  "a replica is cut off": async (world) => {
    const replica = world.random.pick(world.servers.all.filter(isReplica));
    if (replica === undefined) return;
    await world.servers.cut(replica, { isSilent: world.random.chance(0.7) });
    if (world.random.chance(0.5)) later(world, () => killMaster(world));
    later(world, () => rejoin(world, replica));
  },
  "the master is killed": (world) => killMaster(world),
  "a planned failover": failOver,
  "the master is isolated with some clients": async (world) => {
    const { servers, random, isolated } = world;
    const master = servers.elected;
    isolated.add(master);
    for (const replica of servers.replicasOf(master)) {
      await servers.cut(replica, { isSilent: random.chance(0.7) });
    }
    const confined = clients(world).filter(() => random.chance(0.5));
    for (const { redis } of confined) redis.confinedTo = master;
    later(world, () => failOver(world), 150);
    later(world, () => {
      isolated.delete(master);
      for (const { redis } of confined) redis.confinedTo = undefined;
      for (const server of servers.all) rejoin(world, server);
    });
    return confined.map(({ name }) => name).join(" ");
  },
  "the replication id changes with no loss": ({ servers }) => servers.changeReplid(servers.elected),
};

export const LOSSES = {
  "the master restarts empty": (world) => killMaster(world, (one) => world.servers.erase(one)),
  "the master will restart from a snapshot": async (world) => {
    const snapshot = await world.servers.snapshot(world.servers.elected);
    later(world, () => killMaster(world, (one) => world.servers.restore(one, snapshot)));
  },
  "old keys will be restored into the running master": async (world) => {
    const { servers } = world;
    const snapshot = await servers.snapshot(servers.elected);
    later(world, () => servers.restore(servers.elected, snapshot, { isDumped: true }));
  },
  "the master is flushed": async ({ servers }) => {
    await servers.erase(servers.elected);
  },
  "a key is evicted": async ({ servers, random }) => {
    await servers.erase(servers.elected, (keys) => [random.pick(keys)]);
  },
};

/** The server itself shows no sign of a rollback, so only a caller that has seen newer keys can tell. */
export const ROLLBACKS = {
  "the running master's memory will be rolled back": async (world) => {
    const { servers } = world;
    const snapshot = await servers.snapshot(servers.elected);
    later(world, async () => {
      world.note(() => "the memory is rolled back");
      world.allowedOverrun += await servers.headroomOf(snapshot);
      await servers.restore(servers.elected, snapshot);
    });
  },
};
