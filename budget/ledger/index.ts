export { ACL_RULES, type MissingPermissions } from "../store/index.ts";
export { type Books, openBooks } from "./books/books.ts";
export type { BookedReward } from "./books/booked-rewards.ts";
export type { BooksRestore } from "./restore/restores.ts";
export { startLedger } from "./service.ts";
export { sqliteFile } from "./database/open.ts";
export { type Verification, verify } from "./verify/verify.ts";
export { migrationState, redisInfo, redisRights } from "./probes.ts";
