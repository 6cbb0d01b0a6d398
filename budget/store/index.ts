// What the ledger uses of the Redis protocol: the connection, its scripts and the ACL check.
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
export { createLinkIds } from "./link-ids.ts";
export { ACL_RULES, type MissingPermissions, missingPermissions } from "./acl.ts";
export { type RedisLink, WAKE_CHANNEL } from "./scripts.ts";
