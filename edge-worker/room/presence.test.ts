import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { clockedRoom, isPass, START_MS } from "../testing/clocked-room.ts";
import { presentBetween, profileOf } from "./presence-profile.ts";
import { AGINGS_TO_ABSENCE, Presence } from "./presence.ts";

const atRate = (fixed, more = {}) => clockedRoom({ admitPerSecond: { fixed }, ...more });
const numbers = (list) => list.map(({ number }) => number);

it("keeps the same countdowns in its bitmaps as a plain map does", async () => {
  const place = fc.oneof(fc.integer({ min: 1, max: 13_000 }), fc.integer({ min: 4060, max: 4130 }));
  const step = fc.tuple(
    fc.constantFrom("add", "add", "remove", "age", "age", "addAll"),
    place,
    place,
  );
  const property = fc.property(
    fc.array(step, { minLength: 10, maxLength: 40 }),
    place,
    (steps, probe) => {
      const presence = new Presence();
      const model = new Map();
      for (const [action, one, other] of steps) {
        presence[action](one, other);
        if (action === "add") model.set(one, AGINGS_TO_ABSENCE);
        if (action === "remove") model.delete(one);
        if (action === "addAll")
          for (let at = one + 1; at <= other; at++) model.set(at, AGINGS_TO_ABSENCE);
        if (action === "age") for (const [at, left] of model) model.set(at, left - 1);
      }
      const placesWith = (least) =>
        [...model.keys()].filter((at) => model.get(at) >= least).toSorted((a, b) => a - b);
      const ranks = [1, 2, 33, 500, 4097, 9000];
      const ranked = (places) => ranks.flatMap((rank) => places[rank - 1] ?? []);
      const present = placesWith(1);
      const before = present.filter((at) => at <= probe).length;
      expect(presence.count).toBe(present.length);
      expect(presence.countThrough(probe)).toBe(before);
      expect(presence.placesOf(ranks)).toEqual(ranked(present));
      expect(presence.recentPlacesOf(ranks)).toEqual(ranked(placesWith(AGINGS_TO_ABSENCE - 1)));
      const fromProfile = presentBetween(profileOf(presence, 0, 13_000), 0, probe);
      expect(Math.abs(fromProfile - before)).toBeLessThanOrEqual(before / 10);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

describe("a line in which some have left", () => {
  /** A paused room, a minute after only every tenth visitor went on polling. */
  function thinnedOut() {
    const room = atRate(10);
    room.applyCommand({ action: "pause" });
    const tickets = room.join(1000);
    const present = tickets.filter(({ number }) => number % 10 === 0);
    room.pass(60, () => room.see(present));
    return { room, tickets, present };
  }

  it("counts only those who are there, in positions and in the report", () => {
    const { room, present } = thinnedOut();
    expect(present.map((ticket) => room.statusOf(ticket).position)).toEqual(
      present.map((_, index) => index + 1),
    );
    expect(room.report()).toMatchObject({ waiting: 1000, present: 100 });
    expect(room.join(1)[0].joinedAtPosition).toBe(101);
  });

  it("counts a ticket once, however often it polls, and none that was never issued", () => {
    const { room, present } = thinnedOut();
    room.pass(60, () => {
      for (let poll = 0; poll < 20; poll++)
        room.see([present[0], { number: 1001 }, { number: 5, lane: "none" }]);
    });
    expect(room.report().present).toBe(1);
  });

  it("keeps the place of someone whose phone slept", () => {
    const { room, tickets, present } = thinnedOut();
    const sleeper = tickets[54];
    room.see([sleeper]);
    room.applyCommand({ action: "resume" });
    const order = numbers(
      room.redeemWhenCalled(
        [...present, sleeper].toSorted((a, b) => a.number - b.number),
        1,
      ),
    );
    expect(order).toEqual([10, 20, 30, 40, 50, 55, 60, 70, 80, 90]);
  });

  it("lets someone who slept through their turn in, until the claim window has passed", () => {
    const { room, tickets, present } = thinnedOut();
    room.applyCommand({ action: "resume" });
    expect(room.redeemWhenCalled(present, 290)).toHaveLength(100);
    expect(room.redeem(tickets[0])).toSatisfy(isPass);
    room.pass(30);
    expect(room.redeem(tickets[1])).toBe("lapsed");
    expect(room.report()).toMatchObject({
      waiting: 0,
      present: 0,
      totals: { admitted: 101, lapsed: 899 },
    });
  });

  it("makes no extra calls for those whom it skips, also across a restart", () => {
    const { room, present } = thinnedOut();
    room.applyCommand({ action: "resume" });
    expect(room.redeemWhenCalled(present, 2)).toHaveLength(20);
    room.restart();
    room.setRate(0);
    room.pass(6);
    const { owed, expected } = JSON.parse(room.sql("SELECT state FROM room")[0].state);
    expect([owed, expected]).toEqual([0, 0]);
  });

  it("takes everyone for present after a restart, until they have had time to poll", () => {
    const { room, present } = thinnedOut();
    room.restart();
    expect(room.report().present).toBe(1000);
    room.pass(50, () => room.see(present));
    expect(room.report().present).toBe(100);
  });
});

it("keeps someone who polls as slowly as the waiting page may present throughout", () => {
  const room = atRate(1);
  room.applyCommand({ action: "pause" });
  const tickets = room.join(1);
  for (let poll = 0; poll < 8; poll++) {
    room.pass(37.5 + 2);
    expect(room.report().present).toBe(1);
    room.see(tickets);
  }
});

it("keeps its order through an outage in which no poll reaches the room", () => {
  const room = atRate(1);
  const tickets = room.join(2000);
  room.pass(120);
  // The first to get through again happens to stand near the back.
  room.pass(5, () => room.see([tickets[1900]]));
  room.pass(20, () => room.see(tickets));
  expect(room.snapshot().called).toBeLessThan(3 * 145);
});

it("skips nobody while an older Worker, which reports no polls, takes joins", () => {
  const room = atRate(1);
  const [last] = room.join(2000).slice(-1);
  room.pass(100, () => {
    room.send({ kind: "join" });
    room.see([last]);
  });
  expect(room.snapshot().called).toBeLessThanOrEqual(300);
});

it("learns again who is present after the opening's shuffle", () => {
  const room = atRate(10, { schedule: { opensAt: new Date(START_MS + 60_000).toISOString() } });
  const present = room.join(50_000).filter(({ number }) => number % 250 === 0);
  expect(room.redeemWhenCalled(present, 60 + 49 + 21)).toHaveLength(200);
});

it("gives the next free admissions to the earliest of those who are blocked", () => {
  const room = atRate(2);
  const sleepers = room.join(40);
  room.pass(30);
  const order = numbers(room.redeemWhenCalled(sleepers.toReversed(), 25));
  expect(order).toHaveLength(40);
  // The first two take the tokens that had been saved up, before anyone is blocked.
  expect(order.slice(2, 12).every((number) => number <= 14)).toBe(true);
});
