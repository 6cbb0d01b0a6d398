// Faults that users of other waiting rooms have reported. Those that need HTTP are in
// ../known-faults.test.ts.
import { expect, it } from "vitest";
import { burstOf, clockedRoom, isPass } from "../testing/clocked-room.ts";

it("gives the slots of people who have left to those behind them, within the claim window", () => {
  const room = clockedRoom({ admitPerSecond: { fixed: 10 }, maxActive: 10, claimWindow: "30s" });
  const tickets = room.join(30);
  const inside = room.redeemWhenCalled(tickets.slice(0, 10), 3);
  expect(room.snapshot().called).toBe(10);
  for (const { pass } of inside) room.end(pass);
  expect(room.redeemWhenCalled(tickets.slice(20), 10)).toHaveLength(10);
});

it.each([
  ["rate", 1000],
  ["cap", 150],
])("keeps the %s when 100 absentees who were made up for come back together", (_, maxActive) => {
  const room = clockedRoom({ admitPerSecond: { fixed: 10 }, maxActive });
  const tickets = room.join(600);
  const before = room.redeemWhenCalled(tickets.slice(100), 20);
  expect(before.length).toBeGreaterThan(80);
  const admitted = new Set(before.map(({ number }) => number));
  const after = room.redeemWhenCalled(
    tickets.filter(({ number }) => !admitted.has(number)),
    20,
  );

  const times = [...before, ...after].map(({ atMs }) => atMs);
  expect(burstOf(times, 10)).toBeLessThanOrEqual(10);
  expect(times.length).toBeLessThanOrEqual(maxActive);
  expect(times.length).toBeGreaterThanOrEqual(Math.min(maxActive, before.length + 190));
});

it("keeps half of a cap from clients that walk in and drop their pass", () => {
  const room = clockedRoom({ admitPerSecond: { fixed: 10 }, maxActive: 100 });
  room.pass(60, room.walkIn);
  expect(room.redeemWhenCalled(room.join(50), 6)).toHaveLength(50);
});

it("takes lapsed tickets out of the waiting count", () => {
  const room = clockedRoom({ admitPerSecond: { fixed: 10 }, claimWindow: "5s" });
  room.redeemWhenCalled(room.join(6).slice(0, 4), 7);
  expect(room.report()).toMatchObject({
    waiting: 0,
    totals: { joined: 6, admitted: 4, lapsed: 2 },
  });
});

it("admits a visitor who has waited for longer than every time limit", () => {
  const room = clockedRoom({ admitPerSecond: { fixed: 1 }, claimWindow: "5s", passTtl: "5s" });
  const tickets = room.join(950);
  const { ticket, atMs } = room.redeemWhenCalled(tickets, 960).at(-1);
  expect(ticket).toBe(tickets.at(-1));
  expect(atMs - ticket.joinedAtMs).toBeGreaterThan(15 * 60_000);
});

it("does not overshoot when 2,000 visitors arrive within a second at an idle room", () => {
  const room = clockedRoom({ admitPerSecond: { fixed: 50 } });
  room.pass(600);
  const times = [];
  const tickets = [];
  for (let visitor = 0; visitor < 2000; visitor++) {
    room.nowMs += visitor % 2;
    if (isPass(room.walkIn())) times.push(room.nowMs);
    else tickets.push(...room.join(1));
  }
  times.push(...room.redeemWhenCalled(tickets, 10).map(({ atMs }) => atMs));
  expect(burstOf(times, 50)).toBeLessThanOrEqual(50);
  expect(times.length).toBeGreaterThan(550);
});
