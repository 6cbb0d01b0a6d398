// What operators and reconciliation do to a running campaign.
import { reversePayment } from "../../../budget/ledger/books/reversals.ts";
import { payLostGrant } from "../../../budget/ledger/books/stranded.ts";
import { checkPause } from "./invariants.ts";
import { CAMPAIGN } from "./servers.ts";

export function payIfLost(world, { purchase, answers }) {
  const rewardAmount = Math.max(0, ...answers.map((answer) => answer.rewardAmount));
  if (rewardAmount === 0) return Promise.resolve("nothing_owed");
  const lost = { campaign: CAMPAIGN, purchase, rewardAmount, by: "reconciliation" };
  return payLostGrant(world.store, lost, world.rules);
}

function setBudget(world, budget) {
  world.rules = { ...world.rules, budget };
  world.budgets.push(budget);
  return budget;
}

/** Asks until the change is acknowledged. A sidecar that is killed meanwhile never answers. */
async function setPaused(world, paused) {
  const { random, time, sidecars } = world;
  const ask = () =>
    Promise.race([random.pick(sidecars).rewardService.pause(paused), time.sleep(250)]);
  while ((await ask()) === undefined) await time.sleep(random.between(10, 100));
  world.note(() => `${paused ? "the pause" : "the resume"} is acknowledged`);
}

/** The pause must hold from its acknowledgement until the operator resumes, whatever fails meanwhile. */
export async function pauseForAWhile(world) {
  world.isOperating = true;
  await setPaused(world, true);
  await checkPause(world);
  await world.time.sleep(world.random.between(10, 400));
  await checkPause(world);
  await setPaused(world, false);
  world.isOperating = false;
}

export const OPERATIONS = {
  "the budget changes": (world) =>
    setBudget(world, Math.round((world.rules.budget * world.random.between(40, 150)) / 100)),
};

export const RECONCILIATION = {
  "reconciliation pays what looks lost": async (world) => {
    for (const payment of world.checkouts.payments) await payIfLost(world, payment);
  },
  "reconciliation reverses a payment": async ({ store, random, checkouts }) => {
    const payment = random.pick(checkouts.payments);
    if (payment === undefined) return undefined;
    payment.refunds.push({ request: { refundId: "reversal" }, answers: [], isReversal: true });
    const why = { currency: "JPY", reason: "the merchant never saw it", by: "reconciliation" };
    await reversePayment(store, { ...payment.purchase, ...why });
    return payment.purchase.transactionSn;
  },
};
