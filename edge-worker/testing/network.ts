import { RoomClient } from "../room-client/room-client.ts";
import { Shard } from "../room-client/shard.ts";
import { Room } from "../room/room.ts";

const OVERLOADED_SHARE = 0.002;

/** Counts calls to each object, and keeps the most that any had within one second. */
function loadMeter(clock) {
  const recent = new Map();
  const peaks = { room: 0, shard: 0, hub: 0 };
  const count = (kind, name) => {
    if (!recent.has(name)) recent.set(name, []);
    const times = recent.get(name);
    times.push(clock.nowMs());
    while (times[0] <= clock.nowMs() - 1000) times.shift();
    peaks[kind] = Math.max(peaks[kind], times.length);
  };
  return { peaks, count };
}

/** The real room, shards and clients, joined by calls that are slow, refused or cut off. */
export function network({ clock, random, sql, rules, shards: shardCount }) {
  const meter = loadMeter(clock);
  const faults = { overloaded: 0, cutOff: 0 };
  const latency = () => clock.sleep(2 + random() * 28);

  function object(kind, name, create) {
    let instance = create();
    return {
      now: () => instance,
      restart: () => void (instance = create()),
      call: async (caller, operations, heldVersion) => {
        await latency();
        meter.count(kind, name);
        if (random() < OVERLOADED_SHARE) {
          faults.overloaded += 1;
          throw Object.assign(new Error("overloaded"), { overloaded: true });
        }
        const called = instance;
        const reply = await (kind === "room"
          ? called.exchange(caller, operations, clock.nowMs(), heldVersion)
          : called.exchange(caller, operations, heldVersion));
        await latency();
        if (called === instance) return reply;
        faults.cutOff += 1;
        throw new Error("restarted");
      },
    };
  }

  const room = object(
    "room",
    "room",
    () => new Room(sql, rules, () => Math.floor(random() * 2 ** 32)),
  );
  const shards = Array.from({ length: shardCount }, (_, index) =>
    object("shard", index, () => new Shard(`shard ${index}`, room.call, clock)),
  );
  const callShard = (shard, caller, operations) => shards[shard].call(caller, operations);
  const newClient = () => new RoomClient({ shards: shardCount, callShard, clock, random });
  return { room, shards, newClient, meter, faults };
}
