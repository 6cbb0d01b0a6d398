import { expect, it, onTestFinished } from "vitest";
import { openDesk } from "../../index.ts";
import { after, counts, DAY, reconcileFixture, sale } from "../../testing/fixture.ts";

const OPEN = { status: "open" };
const FIRST = { name: "first" };

async function deskOf(fixture) {
  const desk = await openDesk(fixture.dataDir);
  onTestFinished(() => desk[Symbol.asyncDispose]());
  const draft = async (cases, decision) => {
    const preview = await desk.resolutions.preview({ cases, decision });
    const request = {
      cases,
      decision,
      reason: "checked",
      version: preview.version,
      requestId: crypto.randomUUID(),
    };
    return { ...preview, confirm: (by = FIRST) => desk.resolutions.confirm(request, by) };
  };
  return { desk, draft };
}

async function mismatches(ids) {
  const fixture = reconcileFixture();
  fixture.platform(ids.map((id, index) => sale(id, 100 * (index + 1))));
  fixture.journal(
    ids.map((id) => sale(id, 7)),
    DAY,
  );
  await fixture.run();
  return { fixture, ...(await deskOf(fixture)) };
}

it("finds cases by part of an id in any letter case, and by merchant, day and amount", async () => {
  const { desk } = await mismatches(["Order-Ä1", "order-b2", "x*[?]%_"]);
  const subjects = async (filter) =>
    (await desk.cases({ ...OPEN, after: 0, limit: 9, ...filter })).cases.map((it) => it.subject);
  expect(await subjects({ search: "ORDER" })).toEqual(["Order-Ä1", "order-b2"]);
  expect(await subjects({ search: "r-ä" })).toEqual(["Order-Ä1"]);
  expect(await subjects({ search: "Ｂ２" })).toEqual(["order-b2"]);
  for (const search of ["*", "[?]", "%", "_"])
    expect(await subjects({ search })).toEqual(["x*[?]%_"]);
  expect(
    await subjects({ merchant: "SHOP", from: DAY, to: DAY, minAmount: 200, maxAmount: 200 }),
  ).toEqual(["order-b2"]);
  expect([await subjects({ merchant: "sho" }), await subjects({ from: after(1) })]).toEqual([
    [],
    [],
  ]);
  expect(await subjects({ offset: 2 })).toEqual(["x*[?]%_"]);
});

it("names the money that the next run then moves, for sales, refunds and partly paid sales", async () => {
  const { fixture, draft } = await mismatches(["part", "whole"]);
  await fixture.resolve("part", "pay", 7);
  await fixture.run();
  const refund = sale("refunded", -50);
  fixture.platform([sale("refunded", 900), refund, refund]);
  fixture.journal([sale("part", 100), sale("refunded", 900), refund], DAY);
  await fixture.run();

  expect((await draft(OPEN, "dismiss")).effect).toMatchObject({
    paid: {},
    unpaid: { JPY: 293 },
    uncharged: { JPY: 100 },
  });
  const paying = await draft(OPEN, "pay");
  expect(paying).toMatchObject({
    count: 3,
    effect: { paid: { JPY: 293 }, recovered: { JPY: 100 } },
  });
  await paying.confirm();
  const run = await fixture.run();
  expect(run.payout.sums).toEqual({ JPY: 293 - 100 });
  expect(counts(run)).toEqual({ paid_by_decision: 3, matched: 1 });
  expect(fixture.report(run, "report.html")).toMatch(/Discrepancies\D+0\b/);
});

it("names what a reversal credits to customers", async () => {
  const { fixture, draft } = await mismatches(["a", "b"]);
  const reversing = await draft(OPEN, "reverse");
  await reversing.confirm();
  const run = await fixture.run();
  expect([reversing.effect.credited, run.reversals.sums]).toEqual([{ JPY: 300 }, { JPY: 300 }]);
  expect(counts(run)).toEqual({ reversed_by_decision: 2 });
});

it("records a request once, however often it is sent", async () => {
  const { fixture, desk, draft } = await mismatches(["a", "b"]);
  const { confirm } = await draft(OPEN, "pay");
  const answers = await Promise.all([confirm(), confirm()]);
  await fixture.run();
  expect([...answers, await confirm()].map(({ id }) => id)).toEqual([1, 1, 1]);
  await expect(confirm({ name: "second" })).rejects.toThrow("was used for resolution 1");
  expect((await desk.case(1)).trail.filter(({ action }) => action === "resolved")).toHaveLength(1);
  expect(fixture.paid()).toEqual(["a 100", "b 200"]);
});

it("tells the loser of a race who decided and what, and records nothing of theirs", async () => {
  const { fixture, draft } = await mismatches(["a", "b"]);
  const losers = [await draft([1], "pay"), await draft([1, 2], "pay"), await draft(OPEN, "pay")];
  await (await draft([1], "dismiss")).confirm({ name: "second" });
  for (const { confirm } of losers) {
    await expect(confirm()).rejects.toThrow(
      'second decided to dismiss it, with the reason "checked"',
    );
  }
  expect(await fixture.open()).toEqual(["amount_mismatch b"]);
});

it("does not resolve a case that came to match the filter after the preview", async () => {
  const { fixture, draft } = await mismatches(["a"]);
  const { confirm } = await draft(OPEN, "pay");
  fixture.platform([sale("late", 9000)]);
  fixture.journal([sale("late", 1)]);
  await fixture.run();
  await expect(confirm()).rejects.toThrow("the cases or their amounts have changed");
});

it("leaves out of a bulk payment whatever could be paid twice", async () => {
  const fixture = reconcileFixture({ journalWithin: "0d" });
  fixture.platform([sale("by-hand", 100), sale("intact", 700), sale("plain", 300)]);
  fixture.journal([sale("by-hand", 90), sale("1ntact", 700), sale("plain", 301)], DAY);
  await fixture.run();
  await fixture.resolve("by-hand", "dismiss");
  fixture.journal([sale("by-hand", 100)]);
  await fixture.run();

  const { desk, draft } = await deskOf(fixture);
  const { leftOut, confirm } = await draft(OPEN, "pay");
  expect(leftOut.first.map(({ why }) => /same sale|settled already/.exec(why)[0])).toEqual([
    "same sale",
    "same sale",
    "settled already",
  ]);
  await expect(
    desk.resolutions.preview({ cases: OPEN, decision: "pay", override: true }),
  ).rejects.toThrow("one case at a time");
  await confirm();
  await fixture.run();
  expect(fixture.paid()).toEqual(["plain 300"]);
});

it.each([
  ["intact", "reverse", "pay"],
  ["1ntact", "pay", "reverse"],
])(
  "moves no money for a look-alike unnoticed, once %s was decided by %s",
  async (decidedFirst, firstDecision, decision) => {
    const fixture = reconcileFixture({ journalWithin: "0d" });
    fixture.platform([sale("intact", 700)]);
    fixture.journal([sale("1ntact", 700)], DAY);
    await fixture.run();
    const { desk, draft } = await deskOf(fixture);
    await expect(
      desk.resolutions.resolve([1, 2], { decision: "pay", reason: "both" }, FIRST),
    ).rejects.toThrow("case 1 may be the same sale as case 2");

    await fixture.resolve(decidedFirst, firstDecision);
    expect(await draft(OPEN, decision)).toMatchObject({ count: 0, leftOut: { count: 1 } });
    const [{ id }] = await fixture.cases();
    expect((await draft([id], decision)).warning).toMatch(/may be the same sale as case/);
    expect((await draft([id], "dismiss")).warning).toBeNull();
  },
);

it("warns of a look-alike with no preview, and moves its money again only by an override", async () => {
  const fixture = reconcileFixture({ journalWithin: "0d" });
  fixture.platform([sale("intact", 700), sale("second", 700)]);
  fixture.journal([sale("1ntact", 700)], DAY);
  await fixture.run();
  const { desk } = await deskOf(fixture);
  const ids = Object.fromEntries((await fixture.cases()).map((it) => [it.subject, it.id]));
  const pay = (subject, override) =>
    desk.resolutions.resolve([ids[subject]], { decision: "pay", reason: "asked", override }, FIRST);

  expect((await pay("intact")).warning).toContain(`the same sale as case ${ids["1ntact"]}`);
  // The open case of "second" must not hide the one that was paid.
  await expect(pay("1ntact")).rejects.toMatchObject({
    code: "override_needed",
    message: expect.stringContaining(
      `as case ${ids.intact} under another id, in which first decided`,
    ),
  });
  await fixture.run();
  expect(fixture.paid()).toEqual(["intact 700"]);
  expect((await pay("1ntact", true)).resolvedIds).toEqual([ids["1ntact"]]);
});

it("releases the sales of a missing journal only in the currency that was decided", async () => {
  const fixture = reconcileFixture({ journalWithin: "0d" });
  fixture.platform([
    sale("small", 100, { currency: "JPY" }),
    sale("large", 90_000, { currency: "USD" }),
  ]);
  await fixture.run();
  const { draft } = await deskOf(fixture);
  const { effect, confirm } = await draft({ currency: "JPY" }, "pay");
  await confirm();
  const run = await fixture.run();
  expect([effect.released, run.payout.sums]).toEqual([{ JPY: 100 }, { JPY: 100 }]);
  expect(await fixture.cases()).toMatchObject([{ class: "missing_file", currency: "USD" }]);
});
