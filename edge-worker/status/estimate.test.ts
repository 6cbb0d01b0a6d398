import { describe, expect, it } from "vitest";
import { clockedRoom } from "../testing/clocked-room.ts";
import { statusOfTicket } from "./from-snapshot.ts";

/** A room whose slots have all just been taken, and a line behind them. */
function fullRoom(config, waiting) {
  const room = clockedRoom(config);
  room.setRate(50);
  const admissions = room.redeemWhenCalled(room.join(config.maxActive), 1 + config.maxActive / 50);
  expect(admissions).toHaveLength(config.maxActive);
  const tickets = room.join(waiting);
  return { room, tickets, statusOf: room.statusOf, passes: admissions.map(({ pass }) => pass) };
}

describe("the estimated wait in a room that is full by maxActive", () => {
  it.each([
    [1, 1],
    [2, 5],
    [200, 1],
    [200, 300],
  ])("holds the true wait all along, with %i slots and at position %i", (maxActive, position) => {
    const { room, tickets, statusOf } = fullRoom({ maxActive, passTtl: "5m" }, position);
    const last = tickets.at(-1);
    const estimates = [];
    let admittedAtMs;
    while (admittedAtMs === undefined) {
      estimates.push({ atMs: room.nowMs, range: statusOf(last).etaRangeSeconds });
      const notCalled = tickets.slice(room.report().totals.admitted - maxActive);
      admittedAtMs = room
        .redeemWhenCalled(notCalled, 45)
        .find(({ number }) => number === last.number)?.atMs;
    }
    for (const { atMs, range } of estimates) {
      expect((admittedAtMs - atMs) / 1000).toBeGreaterThanOrEqual(range[0] - 1);
      expect((admittedAtMs - atMs) / 1000).toBeLessThanOrEqual(range[1] + 1);
    }
  });

  it("follows a backend that ends passes early, and notices when it stops", () => {
    const { room, tickets, statusOf, passes } = fullRoom({ maxActive: 10, passTtl: "30m" }, 400);
    for (let second = 0; second < 200; second++) {
      room.end(passes.shift());
      room.see(tickets);
      passes.push(...room.redeemWhenCalled([tickets[second]], 1).map(({ pass }) => pass));
    }
    expect(statusOf(tickets[299]).etaSeconds).toBeGreaterThan(90);
    expect(statusOf(tickets[299]).etaSeconds).toBeLessThan(115);
    room.pass(300, () => room.see(tickets));
    expect(statusOf(tickets[200]).etaSeconds).toBeGreaterThan(120);
  });

  it("grows while short passes keep being renewed", () => {
    const config = { maxActive: 1, passTtl: "30s", renewUpTo: "1h" };
    const { room, tickets, statusOf, passes } = fullRoom(config, 1);
    let [admission] = passes;
    for (let renewals = 0; renewals < 15; renewals++) {
      room.pass(20);
      admission = room.send({ kind: "renew", admission });
    }
    expect(statusOf(tickets[0]).etaSeconds).toBeGreaterThan(240);
  });

  it("allows for those in line who have left", () => {
    const { room, tickets, statusOf } = fullRoom({ maxActive: 20, passTtl: "1m" }, 1000);
    const present = tickets.filter(({ number }) => number % 2 === 0);
    room.redeemWhenCalled(present, 600);
    const { position, etaSeconds } = statusOf(tickets.at(-1));
    expect(position).toBe(present.length - (room.report().totals.admitted - 20));
    const onePersonPerSlot = (position / 20) * 60;
    expect(etaSeconds / onePersonPerSlot).toBeGreaterThan(0.8);
    expect(etaSeconds / onePersonPerSlot).toBeLessThan(1.25);
  });

  it("is right by a snapshot from just before the visitor joined", () => {
    const { room } = fullRoom({ maxActive: 2, passTtl: "15m" }, 0);
    const snapshot = room.snapshot();
    const ticket = { ...room.join(1)[0], token: "" };
    expect(statusOfTicket(ticket, snapshot, room.nowMs, false).etaSeconds).toBeCloseTo(900, -1);
  });

  it("is right at once after a restart", () => {
    const { room, tickets, statusOf } = fullRoom({ maxActive: 2, passTtl: "15m" }, 1);
    room.restart(100);
    expect(statusOf(tickets[0]).etaSeconds).toBeCloseTo(800, -1);
  });
});
