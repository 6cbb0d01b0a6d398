import { describe, expect, it } from "vitest";
import { checkOscarPromises } from "./promises.ts";

// The Worker is replaced from second 10 to 12, and the surge is steady from second 100 to 200.
const page = (changes = {}) => ({
  sentAt: 150,
  ms: 100,
  isFromShop: true,
  isJson: false,
  ...changes,
});
const many = (length, make) => Array.from({ length }, make);

function goodDay() {
  let number = 0;
  const visit = (crowd, changes) => ({
    crowd,
    number: ++number,
    abandons: false,
    pages: [],
    ...changes,
  });
  const buyer = (crowd, changes) => {
    const times = { ticketedAt: 50, admittedAt: 140, leftAt: 160 };
    return visit(crowd, {
      ...times,
      order: `o${number}`,
      pages: many(20, () => page()),
      ...changes,
    });
  };
  const named = {
    oldTicket: buyer("guests", { ticketedAt: 5, admittedAt: 20, leftAt: 40 }),
    oldPass: buyer("guests", { ticketedAt: 1, admittedAt: 5, leftAt: 20 }),
    guests: many(70, () => buyer("guests", {})),
    members: many(30, () =>
      buyer("members", { lane: "members", pages: [page({ wasFormHeld: true })] }),
    ),
    hoarded: many(100, () => visit("hoarder", { ticketedAt: 30 })),
    abandoned: visit("guests", { abandons: true, ticketedAt: 60, leftAt: 60 }),
  };
  const visits = Object.values(named).flat();
  const event = (type, id, changes = {}) => ({
    type,
    event_id: id,
    transaction_sn: "t1",
    reward_amount: 200,
    ...changes,
  });
  const [grant, credit] = [event("RewardGrantedEvent", "e1"), event("RewardCreditedEvent", "e2")];
  const reversal = event("RewardReversedEvent", "e3", { refund_id: "half", reward_amount: 100 });
  const load = {
    corePayments: 9,
    coreFailed: 0,
    slowestCoreMs: 90,
    admitted: 102,
    calledOutOfOrder: 0,
    thrownOut: 0,
  };
  const effects = { findings: [], paidOut: 1000 };
  const comparison = { found: [], missed: [], unexpected: [], isExact: true };
  return {
    ...named,
    visits,
    workerStoppedAt: 10,
    upgradedAt: 12,
    steady: { from: 100, to: 200 },
    closedAt: "2026-12-04T00:00:09Z",
    capacity: 1.3,
    load,
    loads: [load, { ...load }],
    busy: [
      { at: 100, busySeconds: 10 },
      { at: 190, busySeconds: 80 },
    ],
    orders: visits
      .filter((it) => it.order)
      .map((it) => ({ number: it.order, addressLine: `${it.number} High Street` })),
    payments: [
      {
        transactionSn: "t1",
        paidAt: "2026-12-04T00:00:01Z",
        rewardOutcome: "granted",
        rewardAmount: 200,
      },
    ],
    refunds: [{ transactionSn: "t1", outcome: "refunded", rewardAmount: 100 }],
    lateRewards: 0,
    events: [grant, credit, reversal],
    eventsBefore: structuredClone({
      upgrade: [grant],
      backup: [grant],
      restore: [grant, credit, reversal],
    }),
    campaign: { status: "closed", budget: 150, granted: 100, stranded: 0, remaining: 50 },
    verifyFailure: undefined,
    reconciliation: { comparison, expected: effects, actual: effects, kills: 2 },
  };
}

function failuresAfter(change) {
  const day = goodDay();
  change(day);
  return checkOscarPromises(day as never).flatMap(({ checks }, index) =>
    checks.filter(({ passed }) => !passed).map(({ description }) => `${index + 1}: ${description}`),
  );
}

const setAll = (items, changes) => items.forEach((item) => Object.assign(item, changes));

describe("the checks of the day on django-oscar", () => {
  it("all hold on a good day", () => {
    expect(failuresAfter(() => {})).toEqual([]);
  });

  it.each([
    ["1: 1 of 9 core payments failed", (day) => (day.load.coreFailed = 1)],
    ["1: 1 checkouts waited over 250 ms", (day) => (day.lateRewards = 1)],
    ["2: checkouts were promised ¥100 of ¥90", (day) => (day.campaign.budget = 90)],
    ["3: 0 of 1 rewards were credited once", (day) => day.events.push(day.events[1])],
    ["3: 0 of 1 reward events of the earlier release", (day) => day.events.shift()],
    ["3: 1 of 2 reward events that the backup lacked", (day) => (day.events[1].event_id = "new")],
    [
      "3: 0 of 0 reward events that the backup lacked",
      (day) => (day.eventsBefore.backup = day.events),
    ],
    ["3: 0 of 1 refunds", (day) => day.events.pop()],
    ["3: 0 of 1 refunds", (day) => day.events.push(day.events[2])],
    ["3: 0 of 1 refunds", (day) => (day.refunds[0].outcome = "pending")],
    ["4: 1 of 204 visitors got ahead", (day) => (day.loads[1].calledOutOfOrder = 1)],
    ["4: 1 visitors with a pass were thrown out", (day) => (day.loads[1].thrownOut = 1)],
    [
      "4: 0 of 1 tickets of the earlier release",
      (day) => setAll([day.oldTicket], { admittedAt: undefined, order: undefined }),
    ],
    ["4: 0 of 0 tickets of the earlier release", (day) => (day.oldTicket.ticketedAt = 15)],
    ["4: 0 of 1 passes of the earlier release", (day) => (day.oldPass.order = undefined)],
    ["4: the members' lane had 20%", (day) => setAll(day.members.slice(20), { lane: "main" })],
    ["4: the members' lane had 40%", (day) => setAll(day.guests.slice(60), { lane: "members" })],
    [
      "4: one address took 100 tickets and had 28 of the next 128",
      (day) => setAll(day.hoarded.slice(72), { admittedAt: 90 }),
    ],
    [
      "4: one address took 20 tickets",
      (day) => setAll(day.hoarded.slice(20), { ticketedAt: undefined }),
    ],
    ["4: 0 guests who joined after it", (day) => setAll(day.guests, { ticketedAt: 25 })],
    ["5: the shop was busy for 40%", (day) => (day.busy[1].busySeconds = 46)],
    ["5: the shop was busy for 100%", (day) => (day.busy[1].busySeconds = 100)],
    ["5: the shop was busy for 78%", (day) => (day.abandoned.abandons = false)],
    ["5: the P99 of its pages was 2500 ms", (day) => setAll(day.guests[0].pages, { ms: 2500 })],
    ["6: 101 of 102 visits after the upgrade", (day) => (day.guests[0].order = undefined)],
    ["6: 101 of 102 confirmed orders", (day) => day.orders.pop()],
    [
      "6: 101 of 102 confirmed orders",
      (day) => day.orders.push({ ...day.orders[0], number: "o0b" }),
    ],
    ["6: 29 of 30 forms", (day) => (day.members[0].pages[0].wasFormHeld = false)],
    ["6: 1 of 1,470 pages were JSON", (day) => (day.guests[0].pages[0].isJson = true)],
  ])('fail with "%s"', (description, change) => {
    expect(failuresAfter(change)).toContainEqual(expect.stringContaining(description));
  });

  it("do not hold the earlier release to the sixth promise", () => {
    const lost = { crowd: "guests", abandons: false, admittedAt: 2, leftAt: 11 };
    const pages = [page({ sentAt: 11, isJson: true, wasFormHeld: false })];
    expect(failuresAfter((day) => day.visits.push({ ...lost, pages }))).toEqual([]);
  });
});
