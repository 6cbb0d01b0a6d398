import { Temporal } from "temporal-polyfill";
import { describe, expect, it } from "vitest";
import { roomSchema } from "../../contracts/config/rooms.ts";
import { seededRandom } from "../../tools/shared/random.ts";
import { clockedRoom, isPass, START_MS } from "../testing/clocked-room.ts";
import { scheduleAt } from "./schedule.ts";

const DAY_SECONDS = 86_400;
const inSeconds = (seconds) => new Date(START_MS + seconds * 1000).toISOString();
const numbers = (items) => items.map(({ number }) => number);

function nextOpening(schedule, now) {
  const { opensAtMs } = scheduleAt(Date.parse(now), roomSchema.parse({ schedule }));
  return new Date(opensAtMs).toISOString();
}

describe("a repeat in a time zone", () => {
  const berlin = (time) => ({
    opensAt: `2027-03-01T${time}:00+01:00`,
    endsAt: "2027-03-01T22:00:00+01:00",
    repeat: "daily",
    timeZone: "Europe/Berlin",
  });

  it.each([
    ["on the day before summer time", "10:00", "2027-03-27", "2027-03-27T09:00:00.000Z"],
    ["on the first day of summer time", "10:00", "2027-03-28", "2027-03-28T08:00:00.000Z"],
    ["an hour later, at a time that is skipped", "02:30", "2027-03-28", "2027-03-28T01:30:00.000Z"],
    ["once, at a time that occurs twice", "02:30", "2027-10-31", "2027-10-31T00:30:00.000Z"],
  ])("opens %s", (_, time, day, opening) => {
    expect(nextOpening(berlin(time), day)).toBe(opening);
  });

  it("keeps the length of an opening that the clocks move past its end", () => {
    const schedule = { ...berlin("02:30"), endsAt: berlin("03:00").opensAt };
    const rules = roomSchema.parse({ schedule });
    expect(scheduleAt(Date.parse("2027-03-28T01:10:00Z"), rules)).toEqual({
      opensAtMs: Date.parse("2027-03-28T01:30:00Z"),
      endsAtMs: Date.parse("2027-03-28T02:00:00Z"),
    });
  });

  it("keeps the written offset when no zone is named", () => {
    const schedule = { ...berlin("10:00"), timeZone: undefined };
    expect(nextOpening(schedule, "2027-07-01")).toBe("2027-07-01T09:00:00.000Z");
  });

  it("agrees with Temporal, in zones whose clocks change at midnight or by half an hour", () => {
    const random = seededRandom(17);
    const below = (limit) => Math.floor(random() * limit);
    const zones = ["America/New_York", "America/Santiago", "Australia/Lord_Howe", "Africa/Cairo"];
    for (const [index, timeZone] of [...zones, ...zones].entries()) {
      const [repeat, days] = index < zones.length ? ["daily", 1] : ["weekly", 7];
      const first = Temporal.ZonedDateTime.from(`2027-01-03T00:00[${timeZone}]`);
      const opens = first.add({ minutes: 15 * below(12) });
      const ends = opens.add({ hours: 2 + below(20) });
      const written = (time) => time.toString({ timeZoneName: "never" });
      const schedule = { opensAt: written(opens), endsAt: written(ends), repeat, timeZone };
      const rules = roomSchema.parse({ schedule });
      for (let day = 0; day < 370; day += days) {
        const at = (time) => time.add({ days: day }).epochMilliseconds;
        const [opensAtMs, endsAtMs] = [at(opens), at(ends)];
        expect(scheduleAt(opensAtMs - 1, rules)).toEqual({ opensAtMs, endsAtMs });
        expect(scheduleAt(opensAtMs, rules)).toEqual({ opensAtMs: undefined, endsAtMs });
        expect(scheduleAt(endsAtMs, rules).opensAtMs).toBeGreaterThan(endsAtMs);
      }
    }
  });
});

it.each([
  [{ repeat: "daily", opensAt: inSeconds(0) }, "needs the first opensAt and its endsAt"],
  [{ repeat: "daily", opensAt: inSeconds(0), endsAt: inSeconds(DAY_SECONDS) }, "under a day"],
  [{ repeat: "weekly", opensAt: inSeconds(0), endsAt: inSeconds(9e5) }, "under a week"],
  [{ repeat: "daily", opensAt: inSeconds(0), endsAt: inSeconds(9), timeZone: "Mars" }, "time zone"],
  [{ repeat: "daily", opensAt: "soon", endsAt: inSeconds(9) }, "a time with its zone"],
])("refuses the schedule %j", (schedule, message) => {
  expect(() => roomSchema.parse({ schedule })).toThrow(message);
});

describe("a room", () => {
  const once = { opensAt: inSeconds(10), endsAt: inSeconds(40) };
  const daily = { ...once, repeat: "daily" };
  const roomWith = (config) => clockedRoom({ admitPerSecond: { fixed: 4 }, ...config });
  const sleepUntil = (room, seconds) => room.restart(seconds - (room.nowMs - START_MS) / 1000);

  it("is an ordinary room after its end, in which those who waited keep their places", () => {
    const room = roomWith({ schedule: once });
    room.pass(35);
    const tickets = room.join(60);
    const admitted = room.redeemWhenCalled(tickets, 10);
    expect(room.report()).toMatchObject({ state: "queueing", heldBy: null, endedBy: null });
    expect(room.walkIn()).toBe("no");
    admitted.push(...room.redeemWhenCalled(tickets.slice(admitted.length), 10));
    expect(numbers(admitted)).toEqual(numbers(tickets));
    expect(isPass(room.walkIn())).toBe(true);
  });

  it("counts down to each repeat, and shuffles afresh for it", () => {
    const room = roomWith({ schedule: daily });
    const orders = new Set();
    for (let day = 0; day < 10; day++) {
      sleepUntil(room, day * DAY_SECONDS);
      const opensAtMs = Date.parse(inSeconds(day * DAY_SECONDS + 10));
      expect(room.report()).toMatchObject({ heldBy: "early", opensAtMs, waiting: 0 });
      const early = room.join(20);
      const admitted = room.redeemWhenCalled(early, 18);
      expect(admitted).toHaveLength(20);
      expect(admitted[0].atMs).toBeGreaterThanOrEqual(opensAtMs);
      orders.add(admitted.map(({ number }) => number - early[0].number).join());
      // These are still waiting at the end, and must not lead the next day's line.
      room.join(500);
    }
    expect(orders.size).toBe(10);
  });

  it("with afterEnd: open, is ordinary between repeats until the next countdown", () => {
    const room = roomWith({ schedule: { ...daily, countdown: "1m" }, afterEnd: "open" });
    sleepUntil(room, DAY_SECONDS - 51);
    expect(isPass(room.walkIn())).toBe(true);
    room.pass(1);
    expect([room.walkIn(), room.report().heldBy]).toEqual(["no", "early"]);
    const early = room.join(20);
    const order = numbers(room.redeemWhenCalled(early, 70));
    expect(order).toHaveLength(20);
    expect(order).not.toEqual(numbers(early));
  });

  describe.each([
    ["a single", once],
    ["a repeating", daily],
  ])("with %s schedule stays closed", (_, schedule) => {
    function expectClosed(room, endedBy) {
      for (const seconds of [50, DAY_SECONDS + 5, DAY_SECONDS + 20]) {
        sleepUntil(room, seconds);
        expect(room.report()).toMatchObject({ state: "ended", heldBy: "ended", endedBy });
        expect(room.snapshot().opensAtMs).toBeNull();
        expect([room.walkIn(), room.send({ kind: "join" })]).toEqual(["no", "no"]);
      }
    }

    it("when an operator has ended it", () => {
      const room = roomWith({ schedule });
      room.applyCommand({ action: "pause", ending: { message: null } });
      expectClosed(room, "operator");
    });

    it("when its campaign has ended it", () => {
      const room = roomWith({ schedule, onCampaignClosed: "end" });
      room.setRate(4, { campaignClosed: true });
      expectClosed(room, "campaign");
    });
  });

  it("keeps its line through an operator's end, which only a resume undoes", () => {
    const room = roomWith({});
    const tickets = room.join(12);
    room.applyCommand({ action: "notice", text: "Two each" });
    room.applyCommand({ action: "pause", ending: { message: "Sold out" } });
    room.applyCommand({ action: "pause" });
    room.restart(3600);
    expect(room.redeemWhenCalled(tickets, 5)).toEqual([]);
    expect(room.snapshot()).toMatchObject({ phase: "ended", notice: "Sold out" });

    room.applyCommand({ action: "resume" });
    expect(room.snapshot()).toMatchObject({ phase: "queueing", notice: "Two each" });
    expect(numbers(room.redeemWhenCalled(tickets, 5))).toEqual(numbers(tickets));
  });
});
