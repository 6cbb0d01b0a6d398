// The line is fair: within a lane, whoever holds a ticket before you join and is still waiting is
// called before you. Nobody walks in past people who wait, and one address cannot take the line.
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { burstOf, clockedRoom, isPass, START_MS } from "../testing/clocked-room.ts";

const hoarder = { address: "192.0.2.1" };
let strangers = 0;
const stranger = () => ({ address: `2001:db8:0:${strangers++}` });
const lanesOf = (tickets) => Object.groupBy(tickets, ({ lane = "main" }) => lane);

describe("one address", () => {
  it("has its tickets over the allowance wait in the overflow lane, even if it joined first", () => {
    const room = clockedRoom({ admitPerSecond: { fixed: 20 } });
    const hoarded = room.join(1000, hoarder);
    expect(lanesOf(hoarded).overflow).toHaveLength(979);
    const admissions = room.redeemWhenCalled([...hoarded, ...room.join(380, stranger)], 21);
    expect(admissions.filter(({ ticket }) => !hoarded.includes(ticket))).toHaveLength(380);
    expect(admissions.filter(({ ticket }) => hoarded.includes(ticket)).length).toBeLessThanOrEqual(
      20 + 21,
    );
  });

  it("gets no new allowance from a restart", () => {
    const room = clockedRoom({ admitPerSecond: { fixed: 20 } });
    const saved = room.join(20, hoarder);
    room.pass(10);
    room.pass(10, () => room.walkIn(hoarder));
    room.restart();
    expect(lanesOf(room.join(10, hoarder)).overflow).toHaveLength(10);
    room.join(100, stranger);
    room.pass(1);
    expect(saved.map(room.redeem).filter(isPass).length).toBeLessThanOrEqual(1);
  });

  it("is stored only while it is near its share, so the room's row stays small", () => {
    const room = clockedRoom({ admitPerSecond: { fixed: 20 } });
    room.join(20_000, (index) => ({ address: `2001:db8:1:${Math.floor(index / 20)}` }));
    expect(room.sql("SELECT state FROM room")[0].state.length).toBeLessThan(2000);
  });

  it("has the whole rate, in order, while nobody else waits", () => {
    const room = clockedRoom({ admitPerSecond: { fixed: 10 } });
    const tickets = room.join(200, hoarder);
    expect(room.redeemWhenCalled(tickets, 15).map(({ ticket }) => ticket)).toEqual(
      tickets.slice(0, 150),
    );
  });

  it("gains nothing on earlier visitors by a short overflow lane", () => {
    const room = clockedRoom({ admitPerSecond: { fixed: 10 } });
    const earlier = room.join(600, stranger);
    const last = room.join(22, hoarder).at(-1);
    expect(room.statusOf(last)).toMatchObject({ position: 1, etaSeconds: 63 });
    expect(room.redeemWhenCalled([...earlier, last], 70).at(-1).ticket).toBe(last);
  });

  it("has its surplus called after everyone who came before the opening", () => {
    const schedule = { opensAt: new Date(START_MS + 5000).toISOString() };
    const room = clockedRoom({ admitPerSecond: { fixed: 10 }, schedule });
    const admissions = room.redeemWhenCalled(
      [...room.join(100, hoarder), ...room.join(100, stranger)],
      26,
    );
    expect(admissions).toHaveLength(200);
    expect(admissions.slice(0, 115).filter(({ ticket }) => ticket.lane === "overflow")).toEqual([]);
  });

  it("cannot save up called tickets for when others wait, and loses none of them", () => {
    const room = clockedRoom({ admitPerSecond: { fixed: 10 }, claimWindow: "40s" });
    const hoarded = room.join(200, hoarder);
    room.pass(15);
    const admissions = room.redeemWhenCalled([...hoarded, ...room.join(500, stranger)], 80);
    expect(
      admissions.slice(0, 500).filter(({ ticket }) => hoarded.includes(ticket)).length,
    ).toBeLessThanOrEqual(20 + 25);
    expect(admissions).toHaveLength(700);
  });

  it("uses up its share by walking in", () => {
    const room = clockedRoom({ admitPerSecond: { fixed: 10 } });
    room.pass(10, () => expect(room.walkIn(hoarder)).toSatisfy(isPass));
    expect(room.join(2, hoarder)[1].lane).toBe("overflow");
    room.redeemWhenCalled(room.join(1, stranger), 10);
    expect([room.walkIn(hoarder), room.walkIn(hoarder)]).toContain("no");
    expect(room.walkIn(stranger())).toSatisfy(isPass);
  });

  it.each([
    ["loopback", () => ({})],
    ["invited visitors", (index) => ({ ...hoarder, invitee: { account: String(index) } })],
  ])("has no share for %s", (_, newcomer) => {
    const room = clockedRoom({ admitPerSecond: { fixed: 10 } });
    const tickets = room.join(1200, newcomer);
    const admissions = room.redeemWhenCalled([...tickets, ...room.join(50, stranger)], 10);
    expect(admissions.map(({ ticket }) => ticket)).toEqual(tickets.slice(0, 100));
  });
});

const DEFAULT_RATE = 10;

/** Plays steps against a room, and checks the promise at every call and every admission. */
function playFairly(config, steps) {
  const room = clockedRoom(config);
  const addresses = [hoarder, { address: "192.0.2.2" }];
  let waiting = [];
  let asleep = [];
  const admittedAtMs = [];
  /** How far each address is over 5% of the admissions in its worst stretch up to now. */
  const excess = new Map();
  const isCalled = (called) => (visitor) => called.has(visitor.ticket);
  const calledNow = () =>
    new Set(room.calledOf([...waiting, ...asleep].map(({ ticket }) => ticket)));

  const noteAdmission = (address, othersWait) => {
    admittedAtMs.push(room.nowMs);
    for (const { address: each } of addresses) {
      const over = (excess.get(each) ?? 0) + Number(each === address) - 0.05;
      excess.set(each, othersWait ? Math.max(0, over) : 0);
      expect(excess.get(each)).toBeLessThanOrEqual(20);
    }
  };
  const everyoneTries = () => {
    room.see(waiting.map(({ ticket }) => ticket));
    const called = calledNow();
    const uncalled = waiting.filter((visitor) => !isCalled(called)(visitor));
    for (const [lane, tickets] of Object.entries(lanesOf(uncalled.map(({ ticket }) => ticket)))) {
      const first = Math.min(...tickets.map(({ number }) => number));
      const overtakers = [...called].filter(
        (it) =>
          (it.lane === lane || (lane === "main" && it.lane === undefined)) && it.number > first,
      );
      expect(overtakers).toEqual([]);
    }
    const othersWait = uncalled.some(({ ticket }) => ticket.lane !== "overflow");
    for (const visitor of waiting.filter(isCalled(called))) {
      const answer = room.redeem(visitor.ticket);
      expect(answer).not.toBe("lapsed");
      if (!isPass(answer)) continue;
      waiting = waiting.filter((it) => it !== visitor);
      noteAdmission(visitor.address, othersWait);
    }
  };
  const join = (count, newcomer) => {
    const tickets = room.join(count, newcomer).filter((it) => it !== "tooManyJoins");
    waiting.push(...tickets.map((ticket) => ({ ticket, address: newcomer.address })));
  };
  const actions = {
    crowd: (n) => join(3 * n, stranger),
    hoard: (n) => join(5 * n, addresses[n % 2]),
    invite: (n) => join(n, () => ({ invitee: { account: stranger().address, lane: "members" } })),
    leave: (n) => (waiting = waiting.filter((_, index) => index % 10 > n % 10)),
    sleep: (n) => asleep.push(...waiting.splice(n, n)),
    wake: () => {
      // A sleeper whose claim window has run out has lapsed, and is no longer in the line.
      waiting.push(
        ...asleep.filter(({ ticket }) => room.send({ kind: "peek", ticket }) !== "lapsed"),
      );
      asleep = [];
    },
    walkIn: (n) => {
      const somebodyWaits = !waiting.every(isCalled(calledNow()));
      const newcomer = addresses[n % 3] ?? stranger();
      if (!isPass(room.walkIn(newcomer))) return;
      expect(somebodyWaits).toBe(false);
      noteAdmission(newcomer.address, false);
    },
    restart: () => {
      // The shares are kept in memory, so a restart gives each address a new allowance.
      room.restart();
      excess.clear();
    },
    wait: (n) => room.pass(n / 2, everyoneTries),
  };
  for (const [action, n] of steps) actions[action](n);

  for (let seconds = 0; waiting.length > 0; seconds++) {
    expect(seconds, "everyone who stays gets in").toBeLessThan(300);
    room.pass(1, everyoneTries);
  }
  room.setRate(1000);
  for (let steps = 0; steps < 160; steps++) {
    room.nowMs += 2000;
    room.snapshot();
  }
  return {
    admittedAtMs,
    report: room.report(),
    stored: JSON.parse(room.sql("SELECT state FROM room")[0].state),
  };
}

it.each([
  ["the default config", {}],
  ["a config with a lane", { lanes: { members: { share: "30%" } } }],
])("keeps the line fair under %s, whatever visitors do", async (_, config) => {
  const action = fc.constantFrom(
    "crowd",
    "crowd",
    "hoard",
    "invite",
    "leave",
    "sleep",
    "wake",
    "walkIn",
    "restart",
    "wait",
    "wait",
    "wait",
  );
  const steps = fc.array(fc.tuple(action, fc.nat(29)), { minLength: 15, maxLength: 35 });
  await fc.assert(
    fc.property(steps, (played) => {
      const { admittedAtMs, report, stored } = playFairly(config, played);
      expect(burstOf(admittedAtMs, DEFAULT_RATE)).toBeLessThanOrEqual(DEFAULT_RATE);
      const { waiting: tickets, totals } = report;
      expect(totals.admitted + totals.walkedIn).toBe(admittedAtMs.length);
      // After a claim window, every ticket is accounted for and nobody is still expected.
      expect([tickets, totals.admitted + totals.lapsed]).toEqual([0, totals.joined]);
      for (const { expected } of [stored, ...stored.otherLanes]) expect(expected).toBe(0);
    }),
    { seed: 17, numRuns: 12 },
  );
});
