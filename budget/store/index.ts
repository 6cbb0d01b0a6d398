// What the ledger may use: the connection, its scripts, and the records that Redis holds.
export {
  counterChanges,
  type CounterChanges,
  counterOf,
  oldestLiveCounter,
  drawsOf,
  userTotal,
} from "../rules/counters.ts";
export { allowedRewards, offerFor } from "../rules/offer.ts";
export {
  decodeRecord,
  encodeRecord,
  type Outcome,
  outcomeOf,
  type Purchase,
  type Refund,
  type RewardRecord,
} from "../rules/record.ts";
export { drawnStakeOf, keptStakeOf, owedFor, withForfeit } from "../rules/forfeit.ts";
export { checkDraw, couldWin } from "../rules/lottery.ts";
export {
  awaitsPurchase,
  isWhollyRefunded,
  netOf,
  type RefundRequest,
  takenBackOf,
  withRefund,
} from "../rules/refund.ts";
export { type Address, RedisConnection } from "./connection.ts";
export {
  type Backfill,
  type Committed,
  type FrozenState,
  LedgerScripts,
  type OutboxEntry,
  PAGE_RECORDS,
  type SyncReport,
} from "./ledger-scripts.ts";
export { createMarks } from "./marks.ts";
export { ACL_RULES, type MissingRights, missingRights } from "./rights.ts";
export { type RedisLink, WAKE_CHANNEL } from "./scripts.ts";
