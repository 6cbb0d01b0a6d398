import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { burstOf, clockedRoom, isPass, START_MS } from "../testing/clocked-room.ts";

const atRate = (fixed, more = {}, seed?) =>
  clockedRoom({ admitPerSecond: { fixed }, ...more }, seed);
const numbers = (list) => list.map(({ number }) => number);
const times = (admissions) => admissions.map(({ atMs }) => atMs);
const inSeconds = (seconds) => new Date(START_MS + seconds * 1000).toISOString();

describe("the line", () => {
  it("admits in the order of joining, at the rate", () => {
    const room = atRate(10);
    const tickets = room.join(200);
    expect(numbers(room.redeemWhenCalled(tickets, 10))).toEqual(numbers(tickets.slice(0, 100)));
  });

  it("keeps a fractional rate", () => {
    const room = atRate(0.1);
    const admissions = room.redeemWhenCalled(room.join(10), 35);
    expect(times(admissions).map((atMs) => Math.round((atMs - START_MS) / 1000))).toEqual([
      1, 11, 21, 31,
    ]);
  });

  it("lets nobody walk in past someone who waits", () => {
    const room = atRate(5);
    expect(room.walkIn()).toSatisfy(isPass);
    const tickets = room.join(10);
    room.redeemWhenCalled(tickets, 1);
    expect(room.walkIn()).toBe("no");
    room.redeemWhenCalled(tickets, 2);
    expect(room.walkIn()).toSatisfy(isPass);
  });

  it("gives one pass for a ticket, and none once that has expired", () => {
    const room = atRate(5, { passTtl: "10s" });
    const [ticket] = room.join(1);
    expect(room.redeem(ticket)).toBe("no");
    const [{ pass }] = room.redeemWhenCalled([ticket], 5);
    room.restart();
    expect(room.redeem(ticket)).toEqual(pass);
    room.pass(10);
    expect(room.redeem(ticket)).toBe("lapsed");
    expect(room.report().totals.admitted).toBe(1);
  });

  it("honours no ticket of a line whose storage is gone", () => {
    const [ticket] = atRate(5, {}, 1).join(1);
    const room = atRate(5, {}, 2);
    room.join(1);
    room.pass(1);
    expect(room.redeem(ticket)).toBe("lapsed");
  });

  it("makes up for half the line having just left", () => {
    const room = atRate(20);
    const present = room.join(4000).filter(({ number }) => number % 2 === 0);
    const admissions = room.redeemWhenCalled(present, 40);
    expect(admissions.filter(({ atMs }) => atMs > START_MS + 10_000).length).toBeGreaterThan(580);
    expect(room.snapshot().placesPerSecond).toBeCloseTo(40, -1);
  });

  it("keeps poll intervals short through a dip in the rate, and lengthens them if it lasts", () => {
    const room = clockedRoom({});
    room.setRate(30);
    const tickets = room.join(3000);
    room.redeemWhenCalled(tickets, 60);
    const next = tickets[room.snapshot().called + 149];
    const status = () => room.statusOf(next);
    room.setRate(1);
    expect(status()).toMatchObject({ position: 150, retryAfterSeconds: 1, etaSeconds: 6 });
    room.redeemWhenCalled(tickets.slice(room.snapshot().called), 120);
    expect(room.snapshot().placesPerSecond).toBeLessThan(2);
  });

  it("calls at most three times the rate, even if all have left", () => {
    const room = atRate(10);
    room.join(5000);
    room.pass(60);
    expect(room.snapshot().called).toBeGreaterThan(1500);
    expect(room.snapshot().called).toBeLessThanOrEqual(1800);
  });

  it("reports percentiles of the wait, also after a restart", () => {
    const room = atRate(4);
    expect(room.report().waitSeconds).toBeNull();
    room.redeemWhenCalled(room.join(100), 30);
    const expected = { p50: 12.5, p90: 22.5, p99: 24.75 };
    expect(room.report().waitSeconds).toEqual(expected);
    room.restart();
    expect(room.report().waitSeconds).toEqual(expected);
  });
});

describe("the claim window", () => {
  it.each([
    [
      "a pause",
      (room) => (
        room.applyCommand({ action: "pause" }),
        room.pass(60),
        room.applyCommand({ action: "resume" })
      ),
    ],
    ["downtime", (room) => room.restart(3600)],
  ])("stands still through %s, which releases no burst", (_, interrupt) => {
    const room = atRate(2, { claimWindow: "5s" });
    const [first] = room.join(100);
    room.pass(2);
    interrupt(room);
    expect(room.snapshot().called).toBe(4);
    expect(room.redeem(first)).toSatisfy(isPass);
  });

  it("stands still for a visitor whom maxActive blocks, and for nobody else", () => {
    const room = atRate(10, { maxActive: 1, claimWindow: "10s" });
    const [held, absent, third] = room.join(3);
    const [{ pass }] = room.redeemWhenCalled([third], 9);
    expect(room.redeemWhenCalled([held], 60)).toEqual([]);
    room.pass(8);
    room.end(pass);
    expect(room.redeem(absent)).toBe("lapsed");
    expect(room.redeem(held)).toSatisfy(isPass);
  });
});

describe("commands", () => {
  it("follow the admitter's rate until it expires to the fallback", () => {
    const room = clockedRoom({ admitPerSecond: { fallback: 7 } });
    expect(room.report().admitPerSecond).toBe(7);
    expect(room.setRate(100, { validForMs: 3000, fallbackPerSecond: 4 }).admitPerSecond).toBe(100);
    room.pass(3);
    expect(room.report().admitPerSecond).toBe(4);
    room.restart(0, { admitPerSecond: { fallback: 9 } });
    expect(room.report().admitPerSecond).toBe(9);
  });

  it("admit nobody at a rate of zero", () => {
    const room = atRate(10);
    room.setRate(0);
    expect(room.walkIn()).toBe("no");
    expect(room.redeemWhenCalled(room.join(3), 5)).toEqual([]);
  });

  it("void tickets but not passes on a reset", () => {
    const room = atRate(1, { renewUpTo: "1h" });
    const tickets = room.join(5);
    const [{ pass }] = room.redeemWhenCalled(tickets, 1);
    const report = room.applyCommand({ action: "reset" });
    expect(report).toMatchObject({ state: "open", waiting: 0, totals: { admitted: 1, lapsed: 4 } });
    expect(tickets.map(room.redeem)).toEqual(Array(5).fill("lapsed"));
    expect(room.send({ kind: "renew", admission: pass })).toSatisfy(isPass);
    expect(room.join(1)[0].joinedAtPosition).toBe(1);
  });

  it.each([
    ["continue", "queueing", 3],
    ["end", "ended", 0],
  ])("with onCampaignClosed: %s leave the room %s", (onCampaignClosed, state, admitted) => {
    const room = atRate(5, { onCampaignClosed });
    const tickets = room.join(3);
    room.setRate(5, { campaignClosed: true });
    expect(room.setRate(5)).toMatchObject({ state, campaignClosed: true });
    expect(room.redeemWhenCalled(tickets, 2)).toHaveLength(admitted);
    room.setRate(5, { campaignClosed: false });
    expect(room.redeemWhenCalled(tickets, 2)).toHaveLength(3);
  });
});

describe("a schedule", () => {
  const schedule = { opensAt: inSeconds(60), endsAt: inSeconds(600) };

  it("shuffles those who came early once, then goes in order, then ends", () => {
    const room = atRate(4, { schedule, afterEnd: "closed" });
    const early = room.join(40);
    expect(room.walkIn()).toBe("no");
    expect(room.redeemWhenCalled(early, 60)).toEqual([]);
    const late = room.join(10);
    room.restart();
    const order = numbers(room.redeemWhenCalled([...early, ...late], 20));
    expect(order.slice(0, 40)).not.toEqual(numbers(early));
    expect(order.slice(0, 40).toSorted((a, b) => a - b)).toEqual(numbers(early));
    expect(order.slice(40)).toEqual(numbers(late));

    room.pass(520);
    expect([room.report().state, room.walkIn(), room.send({ kind: "join" })]).toEqual([
      "ended",
      "no",
      "no",
    ]);
  });

  it("lapses those who were left at the end, even if the room slept through it", () => {
    const room = atRate(1, { schedule: { endsAt: inSeconds(5) }, afterEnd: "closed" });
    const left = room.join(1000);
    room.restart(30, { admitPerSecond: { fixed: 4 }, schedule });
    expect(room.report()).toMatchObject({ waiting: 0, totals: { lapsed: 1000 } });
    expect(room.redeemWhenCalled(room.join(4), 32)).toHaveLength(4);
    expect(room.redeem(left[0])).toBe("lapsed");
  });

  it("keeps those who already waited ahead of a later opening's shuffle", () => {
    const room = atRate(4);
    const before = room.join(5);
    room.restart(0, { admitPerSecond: { fixed: 4 }, schedule });
    const order = numbers(room.redeemWhenCalled([...before, ...room.join(30)], 70));
    expect(order.slice(0, 5)).toEqual(numbers(before));
    expect(order).toHaveLength(35);
  });
});

describe("passes", () => {
  it("are renewed up to the bound, and hold their slot so long", () => {
    const room = atRate(5, { passTtl: "60s", renewUpTo: "100s", maxActive: 1 });
    const admission = room.walkIn();
    room.pass(35);
    expect(room.send({ kind: "renew", admission })).toEqual({
      ...admission,
      exp: admission.iat + 95,
    });
    room.pass(35);
    expect(room.send({ kind: "renew", admission }).exp).toBe(admission.iat + 100);
    expect(room.walkIn()).toBe("no");
    room.pass(30);
    expect(room.send({ kind: "renew", admission })).toBe("no");
    expect(room.walkIn()).toSatisfy(isPass);
  });

  it("take their slot back when news of a renewal comes late, unless they were ended", () => {
    const room = atRate(5, { passTtl: "60s", maxActive: 1 });
    const admission = room.walkIn();
    room.pass(61);
    expect(room.report().active).toBe(0);
    for (let reports = 0; reports < 2; reports++) room.send({ kind: "renew", admission });
    expect([room.report().active, room.walkIn()]).toEqual([1, "no"]);

    room.end(admission);
    expect(room.send({ kind: "renew", admission })).toBe("lapsed");
    expect(room.report().active).toBe(0);
  });

  it("are remembered as ended for as long as a copy could be renewed", () => {
    const room = atRate(5, { passTtl: "10s", renewUpTo: "100s", checkoutGrace: "5s" });
    const admission = room.walkIn();
    room.end(admission);
    room.pass(104);
    expect(room.send({ kind: "check", admission })).toBe("lapsed");
    room.pass(2);
    expect(room.snapshot().hasEndedPasses).toBe(false);
  });

  it("are given to all in shadow mode, which counts who would have waited", () => {
    const room = atRate(2);
    const passes = Array.from({ length: 5 }, () => room.send({ kind: "walkIn", shadow: true }));
    expect(new Set(passes.map(({ jti }) => jti)).size).toBe(5);
    expect(room.report()).toMatchObject({ shadowQueued: 3, totals: { walkedIn: 5 } });
  });
});

it("limits the joins of one address, but not a carrier's worth of phones or its neighbours", () => {
  const room = atRate(1);
  const joins = (address, length) =>
    room.join(length, { address }).filter((it) => it !== "tooManyJoins");
  expect(joins("192.0.2.1", 1500)).toHaveLength(1000);
  expect(joins("192.0.2.2", 1)).toHaveLength(1);
  room.pass(2);
  expect(joins("192.0.2.1", 100)).toHaveLength(20);
});

it("refuses no join of an address that is within its share of a large crowd", () => {
  const room = atRate(1);
  const answers = room.join(60_000, (index) => ({ address: `100.64.0.${index % 25}` }));
  expect(answers).not.toContain("tooManyJoins");
});

it("refuses storage of a later format", () => {
  const room = atRate(1);
  room.join(1);
  room.sql("UPDATE room SET format = 2");
  expect(() => room.restart()).toThrow("format 2");
});

it("keeps the rate, the cap and its counts whatever happens", async () => {
  const step = fc.tuple(
    fc.constantFrom(
      "join",
      "redeem",
      "redeem",
      "wait",
      "wait",
      "walk",
      "end",
      "restart",
      "command",
    ),
    fc.nat(29),
  );
  const property = fc.property(fc.array(step, { minLength: 40, maxLength: 120 }), (steps) => {
    const room = atRate(3, { maxActive: 12, claimWindow: "6s", passTtl: "20s" });
    const tickets = [];
    const admittedAtMs = new Map();
    const passes = [];
    const note = (answer) => {
      if (!isPass(answer) || admittedAtMs.has(answer.jti)) return;
      admittedAtMs.set(answer.jti, room.nowMs);
      passes.push(answer);
    };
    const actions = {
      join: (n) => tickets.push(...room.join(n % 8)),
      redeem: (n) =>
        tickets.filter((_, i) => (i + n) % 3 === 0).forEach((it) => note(room.redeem(it))),
      wait: (n) => room.pass(n / 4),
      walk: () => note(room.walkIn()),
      end: (n) => passes.length > 0 && room.end(passes[n % passes.length]),
      restart: (n) => room.restart(n),
      command: (n) => room.applyCommand({ action: ["reset", "pause"][n % 6] ?? "resume" }),
    };
    for (const [action, n] of steps) {
      actions[action](n);
      const { active, waiting, totals } = room.report();
      expect(active).toBe(room.sql("SELECT * FROM passes").length);
      expect(active).toBeLessThanOrEqual(12);
      expect(waiting).toBeGreaterThanOrEqual(0);
      expect(totals.admitted + totals.walkedIn).toBe(passes.length);
    }
    expect(burstOf([...admittedAtMs.values()], 3)).toBeLessThanOrEqual(3);

    room.applyCommand({ action: "resume" });
    room.pass(120);
    expect(room.report()).toMatchObject({ state: "open", waiting: 0, active: 0 });
    expect(room.walkIn()).toSatisfy(isPass);
  });
  await fc.assert(property, { seed: 4, numRuns: 60 });
});
