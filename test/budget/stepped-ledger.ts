import { createLinkIds } from "../../budget/store/index.ts";
import { BudgetSync } from "../../budget/ledger/sync/budget-sync.ts";
import { connectRedis } from "../../budget/ledger/sync/redis-connections.ts";
import { createLogger } from "../../service/log.ts";
import { startBudget } from "../support/budget.ts";

/**
 * A campaign whose ledger syncs only when told to, on a clock that the test moves. Between syncs
 * it is like a ledger that has crashed: Redis may spend up to the ceiling, and no look-up is answered.
 */
export async function withSteppedLedger() {
  const cleanUp = new AsyncDisposableStack();
  const budget = cleanUp.use(await startBudget());
  const campaign = await budget.campaign();
  await budget.ledger.stop();

  const log = createLogger("test", "silent");
  const loaded = () => ({ config: budget.config() });
  const links = connectRedis({ loaded, secrets: budget.secrets, log }, () => {});
  cleanUp.defer(() => links.close());
  await links.firstAttempt();
  let aheadMs = 0;
  const nowMs = () => Date.now() + aheadMs;
  const ports = { db: budget.books.db, nowMs, newLinkId: createLinkIds(), log, ...links };
  const budgetSync = new BudgetSync(campaign.name, ports);
  const rules = budget.config().campaigns[campaign.name];
  const syncOnce = () => budgetSync.syncOnce(rules);
  async function catchUp() {
    while ((await syncOnce()) !== "idle");
  }
  await catchUp();

  return {
    ...campaign,
    budget,
    rules,
    ports,
    syncOnce,
    catchUp,
    advance: (ms) => void (aheadMs += ms),
    keyOf: (kind) => `campaign:${kind}:{${campaign.name}}`,
    [Symbol.asyncDispose]: () => cleanUp.disposeAsync(),
  };
}
