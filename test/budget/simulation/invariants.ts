// Checks the budget's invariants against what callers were told. Each failure is reported through `fail`.
import { isDeepStrictEqual } from "node:util";
import { decodeRecord } from "../../../budget/rules/record.ts";
import { withRefund } from "../../../budget/rules/refund.ts";
import { readCampaign } from "../../../budget/ledger/books/campaign-accounts.ts";
import { lookUp, rewardsFor } from "../../../budget/ledger/books/booked-rewards.ts";
import { totalsOf } from "../../../budget/ledger/books/totals.ts";
import { walletOf } from "../../../budget/ledger/books/wallets.ts";
import { eventsAfter } from "../../../budget/ledger/events/feed.ts";
import { checkCampaign } from "../../../budget/ledger/verify/books.ts";
import { owedFor } from "./checkouts.ts";
import { CAMPAIGN } from "./servers.ts";

const sum = (values) => values.reduce((total, value) => total + value, 0);
const netOf = (reward) => (reward ? reward.rewardAmount - reward.takenBack : 0);

function expectEqual({ fail }, what, actual, expected) {
  if (isDeepStrictEqual(actual, expected)) return;
  fail(`${what}: ${JSON.stringify(actual)} should be ${JSON.stringify(expected)}`);
}

/** No answer tells of a forfeit, so it is read from the books. Its user must have returned something. */
async function noteForfeits({ store, checkouts: { payments }, fail }) {
  const rewards = store.db.selectFrom("ledger_rewards").select(["transaction_sn", "record"]);
  for (const row of await rewards.where("record", "like", '%"forfeit"%').execute()) {
    const { purchase, stake, repaid, forfeit } = decodeRecord(row.transaction_sn, row.record);
    const own = payments.filter((one) => one.purchase.userId === purchase.userId);
    const win = own.find((one) => one.purchase.transactionSn === row.transaction_sn);
    if (!own.some((one) => one !== win && one.refunds.length > 0)) {
      fail(`forfeited for nothing: ${row.transaction_sn}`);
    }
    const leaves = Math.max(Math.floor(purchase.amount / 5), stake - repaid - forfeit.stake);
    win.forfeit = { ...forfeit, leaves };
  }
}

export async function checkSpending(world, budget = Math.max(...world.budgets)) {
  await noteForfeits(world);
  const { owed } = world.checkouts;
  if (owed > budget + world.allowedOverrun) world.fail(`overspent: ${owed} promised of ${budget}`);
}

/** Whether the most that a purchase can earn is no more than a reward that was granted before it. */
function isOrdinary({ checkouts: { payments }, rules }, purchase) {
  const { boughtAtMs } = payments.find((one) => one.purchase === purchase);
  const earlier = payments.filter((one) => one.answeredAtMs < boughtAtMs);
  const largest = Math.max(0, ...earlier.map(({ answers }) => answers[0].rewardAmount));
  const prize = Math.min(purchase.amount, rules.lottery?.max ?? 0);
  return Math.max(Math.floor(purchase.amount / 5), prize) <= largest;
}

/** Runs at every final answer. */
export async function checkAnswer(world, { purchase, answers, boughtAtMs }, answer) {
  await checkSpending(world);
  if (!world.plan.losesNothing) return;
  expectEqual(world, `an answer changed: ${purchase.transactionSn}`, answer, answers[0]);
  if (answer.outcome === "exhausted" && isOrdinary(world, purchase))
    world.closedAtMs ??= world.time.elapsedMs;
  const isAfterClosing = boughtAtMs > world.closedAtMs && world.budgets.length === 1;
  if (isAfterClosing && answer.outcome === "granted") {
    world.fail(`granted after closing: ${purchase.transactionSn}`);
  }
}

/** In every kind of history, the books have a refund from the moment when it is acknowledged. */
export async function checkRefunds({ store, fail }, { purchase: { transactionSn }, refunds }) {
  const acknowledged = refunds.filter(({ answers }) => answers.length > 0);
  const [text] = await lookUp(store.db, CAMPAIGN, [transactionSn]);
  const record = text === null ? undefined : decodeRecord(transactionSn, text);
  for (const { request } of acknowledged) {
    if (withRefund(record, request, 0) === record) continue;
    fail(`an acknowledged refund is not booked: ${request.refundId} of ${transactionSn}`);
  }
}

/** The same holds for a pause. */
export async function checkPause({ store, fail }) {
  const row = await readCampaign(store.db, CAMPAIGN);
  if (row.paused === 0) fail("an acknowledged pause is not booked");
}

async function bookedRewards(world) {
  const { store, checkouts } = world;
  await noteForfeits(world);
  const ids = checkouts.payments.map(({ purchase }) => purchase.transactionSn);
  const rewards = await rewardsFor(store.db, ids);
  return new Map(rewards.map((reward) => [reward.transactionSn, reward]));
}

/** What callers were promised and the books lack. Stranded money must cover it. */
export async function checkLosses(world) {
  const booked = await bookedRewards(world);
  for (const payment of world.checkouts.payments) await checkRefunds(world, payment);
  const lacks = world.checkouts.payments.map((payment) =>
    Math.max(0, owedFor(payment) - netOf(booked.get(payment.purchase.transactionSn))),
  );
  const lost = sum(lacks);
  const { stranded } = await totalsOf(world.store.db, CAMPAIGN);
  if (world.plan.losesNothing && lost > 0) world.fail(`a grant was lost: ${lost} is not booked`);
  if (world.plan.strandsNothing && stranded > 0) world.fail(`${stranded} stranded for no reason`);
  if (lost > stranded + world.allowedOverrun) {
    world.fail(`uncovered: ${lost} is lost, and only ${stranded} is stranded`);
  }
  return { lost, stranded };
}

function checkPayment(world, payment, booked, events) {
  const { purchase, answers, refunds, forfeit, mayBeOvertaken } = payment;
  const id = purchase.transactionSn;
  const { outcome, rewardAmount } = answers.at(-1);
  const inBooks = [booked?.outcome, booked?.rewardAmount];
  expectEqual(world, `last answer against books: ${id}`, [outcome, rewardAmount], inBooks);
  const kept = owedFor({ ...payment, answers: [{ rewardAmount }] });
  expectEqual(world, `net of refunds: ${id}`, netOf(booked), kept);

  const count = (type) => events.filter((event) => event.type === type).length;
  expectEqual(world, `grant events: ${id}`, count("RewardGrantedEvent"), Math.sign(rewardAmount));
  if (count("RewardCreditedEvent") > 1) world.fail(`credited twice: ${id}`);
  if (!world.plan.losesNothing) return;
  // If a refund came before its reward, or raced with a forfeit, only its last answer is final.
  const told = refunds.map((refund) => refund.answers.at(mayBeOvertaken || forfeit ? -1 : 0));
  const takenBack = sum(told.map((answer) => answer.rewardAmount)) + (forfeit?.takenBack ?? 0);
  expectEqual(world, `refunds as told: ${id}`, takenBack, booked?.takenBack);
}

async function checkUser(world, userId, rewards, events) {
  const net = sum(rewards.map(netOf));
  const { JPY } = await walletOf(world.store.db, userId);
  expectEqual(world, `wallet: ${userId}`, JPY, { accrued: 0, credited: net });
  const moved = events.map(({ type, reward_amount: amount, was_credited }) => {
    if (type === "RewardCreditedEvent") return amount;
    return was_credited ? -amount : 0;
  });
  expectEqual(world, `wallet by events: ${userId}`, sum(moved), net);

  const countersKey = `${world.servers.elected.prefix}campaign:counters:{${CAMPAIGN}}`;
  const counted = await world.runner.redis.hget(countersKey, `|userId|${userId}`);
  expectEqual(world, `cap counter: ${userId}`, Number(counted), net);

  // A lost grant is paid as it was promised, even if its user has since reached the cap.
  const recovered = events.filter((event) => event.recovered_by).map((one) => one.transaction_sn);
  const decided = rewards.filter((reward) => !recovered.includes(reward.transactionSn));
  const cap = world.rules.caps[0]?.max ?? Infinity;
  if (sum(decided.map(netOf)) > cap + world.allowedOverrun) world.fail(`over the cap: ${userId}`);
}

/** Runs once everything has settled. `shown` is the campaign as a sidecar shows it. */
export async function checkBooks(world, shown) {
  const booked = await bookedRewards(world);
  const { events } = await eventsAfter(world.store.db, 0, 10_000);
  const ids = new Set(events.map((event) => event.event_id));
  expectEqual(world, "distinct event ids", ids.size, events.length);

  const eventsOf = (field, value) => events.filter((event) => event[field] === value);
  for (const payment of world.checkouts.payments) {
    const id = payment.purchase.transactionSn;
    checkPayment(world, payment, booked.get(id), eventsOf("transaction_sn", id));
  }
  const rewards = [...booked.values()].filter((reward) => reward.purchase !== undefined);
  for (const [userId, own] of Map.groupBy(rewards, (reward) => reward.purchase.userId)) {
    await checkUser(world, userId, own, eventsOf("user_id", userId));
  }

  const { db } = world.store;
  const { problems } = await checkCampaign(db, await readCampaign(db, CAMPAIGN));
  if (world.allowedOverrun === 0) expectEqual(world, "ledger verify", problems, []);
  const totals = await totalsOf(db, CAMPAIGN);
  expectEqual(world, "granted against rewards", totals.granted, sum(rewards.map(netOf)));
  expectEqual(world, "granted against the journal", totals.granted, totals.credited);
  for (const field of ["status", "budget", "granted", "stranded", "remaining"]) {
    expectEqual(world, `Redis against SQL: ${field}`, shown[field], totals[field]);
  }
}
