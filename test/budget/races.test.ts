// Rare orders of events that the simulation found. Each is staged here, because a seed gives another
// history as soon as the services make one call more or less.
import { expect, it } from "vitest";
import { LedgerScripts } from "../../budget/store/index.ts";
import { booksId } from "../../budget/ledger/books/books-id.ts";
import { readCampaign } from "../../budget/ledger/books/campaign-accounts.ts";
import { BudgetSync } from "../../budget/ledger/sync/budget-sync.ts";
import { sendCorrections } from "../../budget/ledger/sync/redis-updates.ts";
import { withSteppedLedger } from "./stepped-ledger.ts";

const PURCHASE = { transactionSn: "t", userId: "u", amount: 1000 };
const scriptsOf = ({ name, ports }) => new LedgerScripts(ports.redis, name, ports.newLinkId);

it("books under the campaign's own hold when a ledger stops before its first sync", async () => {
  await using campaign = await withSteppedLedger();
  await campaign.reward(PURCHASE);
  await new BudgetSync(campaign.name, campaign.ports).releaseCeiling(campaign.rules);
  const totals = await campaign.budget.books.totals(campaign.name);
  expect(totals).toMatchObject({ accrued: 0, credited: 200 });
});

it("frees a cap once when a correction and a refund take back the same reward", async () => {
  await using campaign = await withSteppedLedger();
  const { budget, name, ports } = campaign;
  const counter = () => budget.redis.hget(campaign.keyOf("counters"), "|userId|u");
  await campaign.reward(PURCHASE);
  await campaign.catchUp();
  await budget.books.reversePayment({ ...PURCHASE, currency: "JPY", reason: "unseen", by: "test" });
  await campaign.unconfirmedRefund("t", { refundId: "r" });

  const [books, row] = [await booksId(ports.db), await readCampaign(ports.db, name)];
  expect(await sendCorrections(ports, scriptsOf(campaign), books, row)).toBe(true);
  expect(await counter()).toBe("0");
  await campaign.catchUp();
  expect(await counter()).toBe("0");
});

it("does not end a load that has lost some of its answers", async () => {
  await using campaign = await withSteppedLedger();
  const { budget, ports } = campaign;
  const scripts = scriptsOf(campaign);
  const opening = { currency: "JPY", budget: 1000, paused: 0, closedAt: -1, nowMs: 0 };
  const load = await scripts.beginLoad({ books: await booksId(ports.db), epoch: 2, ...opening });
  const addAnswer = () => scripts.load(load, { counters: [], records: ["t", "record"] });
  const last = { hasForgotten: 0, counters: 0, answers: 1 };
  const end = () => scripts.load(load, { counters: [], records: [], last });

  await addAnswer();
  await budget.redis.hdel(campaign.keyOf("answers"), "t");
  expect(await end()).toBe(false);
  await addAnswer();
  expect(await end()).toBe(true);
});
