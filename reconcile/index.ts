export { addDays, clockAt, dayAt, startOf } from "./days.ts";
export { correctDeskCurrency, decimalShift } from "./desk/currency-corrections.ts";
export { type Desk, openDesk } from "./desk/desk.ts";
export { type ReconcilePaths, reconcilePaths, lakeFolderOf, takeRunLock } from "./data-folder.ts";
export { flushToDisk } from "./flush-to-disk.ts";
export {
  accountForPayoutGap,
  declareDeskRestore,
  type PayoutGap,
  reviewPayoutGap,
} from "./restore/gap.ts";
export { inspectFile, UnknownTable } from "./read/inspect/inspect.ts";
export { proposalYaml } from "./read/propose/proposal.ts";
export {
  caseText,
  casesText,
  inspectionText,
  resolvedText,
  runsText,
  runText,
} from "./report/text.ts";
export { reconcile } from "./run/reconcile.ts";
export { rekeyLake } from "./run/rekey.ts";
export { startReconcile } from "./service.ts";
