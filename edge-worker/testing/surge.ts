import { edgeSchema } from "../../contracts/config/edge.ts";
import { seededRandom } from "../../tools/shared/random.ts";
import { hubName } from "../live/hub-name.ts";
import { burstOf, START_MS } from "./clocked-room.ts";
import { network } from "./network.ts";
import { memorySql, rulesOf } from "./sqlite.ts";
import { virtualClock } from "./virtual-clock.ts";

const ISOLATES = 500;
const JOINS_PER_MS = 25;
export const RATE = 500;
const POLL_MS = 30_000;
const SHOW_SHARE = 0.7;

/**
 * 25,000 visitors a second arrive at a room through 500 isolates. Each tries to walk in,
 * joins, polls and opens a socket; most come in when called. Isolates, shards and the room keep restarting.
 */
export async function simulateSurge({ seed, seconds, alreadyWaiting = 0 }) {
  const random = seededRandom(seed);
  const clock = virtualClock(START_MS);
  const { sql, bytes } = memorySql();
  const rules = rulesOf({ admitPerSecond: { fixed: RATE }, passTtl: "10s", claimWindow: "10s" });
  const net = network({ clock, random, sql, rules, shards: edgeSchema.parse({}).shards });
  const isolates = Array.from({ length: ISOLATES }, net.newClient);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const applyCommand = (command) => (
    net.meter.count("room", "room"),
    net.room.now().applyCommand(command, clock.nowMs())
  );

  const taken = new Uint8Array(alreadyWaiting + 2 * JOINS_PER_MS * 1000 * seconds);
  const hubs = new Set();
  const wrong = { overtaken: 0, duplicates: 0, admittedUncalled: 0, walkedPast: 0 };
  let highestHeld = 0;
  let notified = 0;
  let line;

  async function runHub(name) {
    hubs.add(name);
    await clock.sleep(random() * 1000);
    for (const client = net.newClient(); ; await clock.sleep(1000)) {
      net.meter.count("hub", name);
      void client.refresh();
    }
  }

  async function arrive() {
    const client = pick(isolates);
    const heldBefore = highestHeld;
    if (client.latest?.phase !== "queueing" && (await client.snapshot())?.phase === "open") {
      const pass = await client.send({ kind: "walkIn", shadow: false });
      if (typeof pass === "object" && client.latest.called < heldBefore) wrong.walkedPast += 1;
      if (typeof pass === "object") return;
    }
    const ticket = await client.join({});
    if (ticket === undefined) return void clock.setTimer(2000 + random() * 1000, arrive);
    const { number } = ticket;
    if (number <= heldBefore) wrong.overtaken += 1;
    if (taken[number]++ > 0) wrong.duplicates += 1;
    highestHeld = Math.max(highestHeld, number);
    const hub = hubName("sale", ticket);
    net.meter.count("hub", hub);
    if (!hubs.has(hub)) void runHub(hub);
  }

  async function redeem(number) {
    const client = pick(isolates);
    const answer = await client.send({
      kind: "redeem",
      ticket: { line, number, joinedAtMs: START_MS },
    });
    if (typeof answer === "object") wrong.admittedUncalled += Number(number > client.latest.called);
    else if (answer !== "lapsed") clock.setTimer(1000, () => redeem(number));
  }

  // Those who wait at the start have joined at the room directly, and all have sockets open.
  const joins = Array.from({ length: 10_000 }, () => ({ kind: "join", wantsTicket: true }));
  while (highestHeld < alreadyWaiting) {
    highestHeld = net.room.now().exchange("earlier", joins, START_MS).answers.at(-1).number;
    for (let number = highestHeld - 500; number <= highestHeld; number++) {
      const hub = hubName("sale", { number, joinedAtPosition: number });
      if (!hubs.has(hub)) void runHub(hub);
    }
  }
  taken.fill(1, 1, highestHeld + 1);

  // Admissions are timed where they are decided, since replies are delayed unevenly.
  const admittedAtMs = [];
  const noteAdmissions = () => {
    const { totals } = JSON.parse(sql("SELECT state FROM room")[0]?.state ?? "{}");
    while (admittedAtMs.length < totals?.admitted + totals?.walkedIn)
      admittedAtMs.push(clock.nowMs());
  };

  await clock.run(seconds * 1000, () => {
    const elapsedMs = clock.nowMs() - START_MS;
    noteAdmissions();
    for (let join = 0; join < JOINS_PER_MS; join++) void arrive();
    // Everyone polls twice a minute, which also keeps every isolate's snapshot fresh.
    const polled = isolates[elapsedMs % ISOLATES];
    for (let number = elapsedMs % POLL_MS; number <= highestHeld; number += POLL_MS)
      polled.noteSeen({ number });
    void polled.snapshot();
    if (elapsedMs % 200 === 0) isolates[Math.floor(random() * ISOLATES)] = net.newClient();
    if (elapsedMs % 1700 === 0) pick(net.shards).restart();
    if (elapsedMs % 19_000 === 4000) net.room.restart();
    if (elapsedMs % 1000 !== 0) return;

    // The alarm, and the admitter.
    net.meter.count("room", "room");
    const { snapshot } = applyCommand({ action: "resume" });
    line = snapshot.line;
    while (notified < snapshot.called) {
      const number = ++notified;
      if (taken[number] && random() < SHOW_SHARE)
        clock.setTimer(random() * 1000, () => redeem(number));
    }
  });

  const { report } = applyCommand({ action: "resume" });
  const burst = burstOf(admittedAtMs, RATE);
  return {
    report,
    peaks: net.meter.peaks,
    faults: net.faults,
    hubs: hubs.size,
    wrong,
    burst,
    bytes: bytes(),
  };
}
