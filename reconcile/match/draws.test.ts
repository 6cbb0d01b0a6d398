// Real sidecars make the draws, and a night's run checks them.
import { sql } from "kysely";
import { afterAll, beforeAll, expect, it } from "vitest";
import { seedStranded } from "../../budget/ledger/testing/seed-books.ts";
import { wins } from "../../budget/rules/lottery.ts";
import { sqliteFile } from "../../budget/ledger/index.ts";
import { campaignAt, startBudget } from "../../test/support/budget.ts";
import { secrets } from "../../test/support/fixtures.ts";
import { addDays, dayAt } from "../days.ts";
import { reconcileFixture, sale } from "../testing/fixture.ts";

const KEY = secrets.SURGEGATE_DRAW_KEY;
const rules = { currency: "JPY", budget: 1e6, cashback: "20%", lottery: { oneIn: 2, max: 5000 } };
const day = addDays(dayAt(Date.now(), "Asia/Tokyo"), -1);

/** An id that starts with `prefix`, and whose draw is known. */
function idWithDraw(prefix, toWin) {
  const ids = Array.from({ length: 40 }, (_, n) => `${prefix}-${n}`);
  return ids.find((id) => wins(KEY, "giveaway", id, 2) === toWin);
}
const ids = {
  winner: idWithDraw("winner", true),
  loser: idWithDraw("loser", false),
  falseWin: idWithDraw("false-win", false),
  falseLoss: idWithDraw("false-loss", true),
  oldWin: idWithDraw("old-win", false),
};

let budget;
beforeAll(async () => {
  budget = await startBudget({ giveaway: rules });
  const campaign = campaignAt(budget.sidecar.url, "giveaway");
  for (const transactionSn of Object.values(ids)) {
    const purchasedAt = `${day}T12:00:00+09:00`;
    await campaign.reward({ transactionSn, userId: "ann", amount: 1000, purchasedAt });
  }
  // A ledger books all that is left as it stops.
  await budget.ledger.stop();

  const rewrite = (id, record) =>
    sql`update ledger_rewards set record = ${record} where transaction_sn = ${id}`.execute(
      budget.books.db,
    );
  const asWin = sql`json_set(record, '$[1]', 1000, '$[2]', 2)`;
  await rewrite(ids.falseWin, asWin);
  await rewrite(ids.falseLoss, sql`json_set(record, '$[1]', 200, '$[2]', 1)`);
  // Release 0.1.0 did not record the key, so this may have won under an earlier one.
  await rewrite(ids.oldWin, sql`json_remove(${asWin}, '$[8].terms')`);
  await seedStranded(budget.books, "giveaway", 5000);
});
afterAll(() => budget.stop());

/** Reconciles a copy of the books, and gives the open cases. */
async function casesWith(
  key,
  { lottery = rules.lottery, booked = Object.values(ids), lost = [] } = {},
) {
  const fixture = reconcileFixture({}, { campaigns: { giveaway: { ...rules, lottery } } });
  fixture.environment.SURGEGATE_DRAW_KEY = key;
  fixture.write("data/.keep", "");
  await sql`vacuum into ${sqliteFile(fixture.dataDir)}`.execute(budget.books.db);
  await fixture.withBooks(({ db }) =>
    db.deleteFrom("ledger_rewards").where("transaction_sn", "not in", booked).execute(),
  );
  const paidAt = `${day} 12:00:00`;
  const promised = { paidAt, rewardOutcome: "granted", rewardAmount: 1000 };
  const sales = [
    ...booked.map((id) => sale(id, 1000, { paidAt })),
    ...lost.map((id) => sale(id, 1000, promised)),
  ];
  fixture.platform(sales);
  fixture.journal(sales, day);
  await fixture.run(day);
  // The next run sees a lost grant that was paid as a booked reward.
  if (lost.length > 0) await fixture.run(day);
  return (await fixture.cases()).map(({ subject, summary }) => `${subject}: ${summary}`);
}

const FALSE_DRAWS = [
  `${ids.falseLoss}: giveaway granted JPY 200 with no lottery win, but its draw wins`,
  `${ids.falseWin}: giveaway granted JPY 1,000 as a lottery win, but its draw loses`,
];

it("opens a case for each recorded draw that the key does not give", async () => {
  expect(await casesWith(KEY)).toEqual(FALSE_DRAWS);
});

it("checks a draw at the odds that it had, whatever the config says now", async () => {
  expect(await casesWith(KEY, { lottery: { oneIn: 1e9, max: 5000 } })).toEqual(FALSE_DRAWS);
});

it.each([
  ["has changed", "another-draw-key-0123456789abcdefgh"],
  ["is not given", undefined],
])("opens no case when the key %s", async (_, key) => {
  expect(
    await casesWith(key, { lost: [idWithDraw("lost", true), idWithDraw("lost", false)] }),
  ).toEqual([]);
});

it("pays a lost grant of a prize only if its draw wins", async () => {
  const lost = [idWithDraw("lost", true), idWithDraw("lost", false)];
  expect(await casesWith(KEY, { booked: [ids.winner, ids.loser], lost })).toEqual([
    `${lost[1]}: the checkout was promised JPY 1,000, which the ledger lacks; that is a lottery win, but its draw loses`,
  ]);
});
