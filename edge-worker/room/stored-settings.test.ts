import { describe, expect, it } from "vitest";
import { clockedRoom, isPass, START_MS } from "../testing/clocked-room.ts";
import { sentSettingsOf } from "../testing/sqlite.ts";

const inSeconds = (seconds) => new Date(START_MS + seconds * 1000).toISOString();
const rate = { admitPerSecond: { fixed: 10 } };

/** The admitter's two calls after an edit. Its rate is valid for 10 s. */
function edit(room, config) {
  room.setRate(10, { validForMs: 10_000, fallbackPerSecond: 10 });
  return room.applyCommand({ action: "settings", settings: sentSettingsOf(config) });
}

function lifeOfNewPass(room) {
  const { iat, exp } = room.walkIn();
  return exp - iat;
}

it("moves an opening, with one shuffle for all who came before the new time", () => {
  const room = clockedRoom({ ...rate, schedule: { opensAt: inSeconds(10) } });
  const first = room.join(20);
  edit(room, { schedule: { opensAt: inSeconds(30) } });
  expect(room.redeemWhenCalled(first, 25)).toEqual([]);
  expect(room.snapshot().opensAtMs).toBe(START_MS + 30_000);
  const second = room.join(20);
  const admitted = room.redeemWhenCalled([...first, ...second], 15);
  expect(admitted).toHaveLength(40);
  expect(admitted.slice(0, 20).some(({ number }) => number >= second[0].number)).toBe(true);
});

it("keeps the line when an end is put off in time, even if the room then sleeps", () => {
  const closingAt = (seconds) => ({ schedule: { endsAt: inSeconds(seconds) }, afterEnd: "closed" });
  const room = clockedRoom({ ...rate, ...closingAt(10) });
  room.join(1000);
  edit(room, closingAt(600));
  room.restart(60);
  expect(room.report()).toMatchObject({ state: "queueing", waiting: 1000 });
});

it("counts the passes that are already live against a new maxActive, and forgets a removed one", () => {
  const room = clockedRoom(rate);
  expect([room.walkIn(), room.walkIn()].every(isPass)).toBe(true);
  expect(edit(room, { maxActive: 2 })).toMatchObject({ heldBy: "full", active: 2 });
  const tickets = room.join(3);
  expect(room.redeemWhenCalled(tickets, 3)).toEqual([]);
  expect(edit(room, {})).toMatchObject({ heldBy: null, active: null });
  expect(room.redeemWhenCalled(tickets, 3)).toHaveLength(3);
});

describe("an edit", () => {
  function edited() {
    const room = clockedRoom({ ...rate, passTtl: "100s" });
    edit(room, { passTtl: "200s" });
    return room;
  }

  it("outlives the admitter, a restart, and a deploy that changes no live setting", () => {
    const room = edited();
    room.restart(3600, { ...rate, passTtl: "100s", claimWindow: "1m" });
    expect(lifeOfNewPass(room)).toBe(200);
  });

  it("gives way for good to a deploy that changes one while the admitter is silent", () => {
    const room = edited();
    room.restart(60, { ...rate, passTtl: "300s" });
    expect(lifeOfNewPass(room)).toBe(300);
    room.restart(60, { ...rate, passTtl: "100s" });
    expect(lifeOfNewPass(room)).toBe(100);
  });

  it("holds at every moment through a deploy of an older file, while the admitter runs", () => {
    const room = edited();
    room.restart(1, { ...rate, passTtl: "300s" });
    expect(lifeOfNewPass(room)).toBe(200);
    room.setRate(10, { validForMs: 10_000, fallbackPerSecond: 10 });
    room.restart(3600, { ...rate, passTtl: "300s" });
    expect(lifeOfNewPass(room)).toBe(200);
  });
});
