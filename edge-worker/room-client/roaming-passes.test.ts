import { expect, it } from "vitest";
import { seededRandom } from "../../tools/shared/random.ts";
import { START_MS } from "../testing/clocked-room.ts";
import { network } from "../testing/network.ts";
import { memorySql, rulesOf } from "../testing/sqlite.ts";
import { virtualClock } from "../testing/virtual-clock.ts";
import { EndedPasses } from "./ended-passes.ts";
import { RoamingPasses } from "./roaming-passes.ts";

const background = { waitUntil: () => {} };
const HOME = 1000;

/** The real room and shards, and isolates that check a pass as tokens/passes.ts does. */
function edge(isolateCount) {
  const random = seededRandom(7);
  const clock = virtualClock(START_MS);
  const { sql } = memorySql();
  const rules = rulesOf({ admitPerSecond: { fixed: 100 } });
  const net = network({ clock, random, sql, rules, shards: 32 });
  const isolates = Array.from({ length: isolateCount }, () => {
    const client = net.newClient();
    const ended = new EndedPasses(client);
    const roaming = new RoamingPasses(client, ended);
    return (pass, from) =>
      !ended.has(pass, clock.nowMs(), background) &&
      (from === pass.net || roaming.use(pass, from, clock.nowMs(), background));
  });
  const ask = (operation, atMs = clock.nowMs()) =>
    net.room.now().exchange("test", [operation], atMs);
  const admit = () => ({ ...ask({ kind: "walkIn", shadow: false }).answers[0], net: HOME });
  const rows = () => sql("SELECT count(*) AS rows FROM passNetworks")[0].rows;
  const anyIsolate = () => isolates[Math.floor(random() * isolateCount)];
  return { clock, net, isolates, anyIsolate, admit, ask, rows };
}

it("stops a posted pass in all of 500 isolates within 10 s", async () => {
  const { clock, net, isolates, anyIsolate, admit } = edge(500);
  const [posted, ordinary] = [admit(), admit()];
  const gotIn = new Set();
  let lastInMs = 0;
  let ordinaryRefusals = 0;
  await clock.run(12_000, () => {
    const elapsedMs = clock.nowMs() - START_MS;
    if (!isolates[elapsedMs % 500](ordinary, HOME)) ordinaryRefusals += 1;
    // 300 addresses take turns, 100 a second.
    const address = 2000 + ((elapsedMs / 10) % 300);
    if (elapsedMs % 10 !== 0 || !anyIsolate()(posted, address)) return;
    gotIn.add(address);
    lastInMs = elapsedMs;
  });
  expect(gotIn.size).toBeLessThan(150);
  expect(lastInMs).toBeLessThan(10_000);
  expect(isolates.filter((allows) => allows(posted, HOME))).toEqual([]);
  expect(ordinaryRefusals).toBe(0);
  expect(Math.max(net.meter.peaks.room, net.meter.peaks.shard)).toBeLessThan(500);
});

it("adds up the networks that different isolates saw, across a restart of the room", async () => {
  const { clock, net, isolates, admit } = edge(8);
  const pass = admit();
  for (let index = 0; index < 7; index++) isolates[index](pass, 2000 + index);
  await clock.run(500);
  expect(isolates[0](pass, HOME)).toBe(true);
  net.room.restart();
  isolates[7](pass, 3000);
  await clock.run(500);
  expect(isolates[7](pass, HOME)).toBe(false);
});

it("lets a holder move while the room is down, and still counts in the isolate", () => {
  const client = { send: () => new Promise(() => {}) };
  const roaming = new RoamingPasses(client, new EndedPasses(client));
  const pass = { jti: "a.1", iat: 0, exp: 900, net: HOME };
  const answers = Array.from({ length: 8 }, (_, index) =>
    roaming.use(pass, 2000 + index, 0, background),
  );
  expect(answers).toEqual([...Array(7).fill(true), false]);
});

it("stores nothing for a pass that stays, and forgets one that moved once it is over", async () => {
  const { clock, isolates, admit, ask, rows } = edge(1);
  isolates[0](admit(), HOME);
  await clock.run(300);
  expect(rows()).toBe(0);
  const leaked = admit();
  for (let index = 0; index < 8; index++) isolates[0](leaked, 2000 + index);
  await clock.run(500);
  expect(ask({ kind: "bypassed" }, START_MS + 3_600_000).snapshot.leakedPasses).toEqual([
    leaked.jti,
  ]);
  expect(ask({ kind: "bypassed" }, START_MS + 3_700_000).snapshot.leakedPasses).toEqual([]);
  expect(rows()).toBe(0);
});
