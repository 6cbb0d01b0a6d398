// The column types of the desk's tables, for Kysely. `migrations.ts` creates the tables.
import type { Generated } from "kysely";
import type { Case, CaseClass, Decision, TrailEntry } from "../../contracts/messages/reconcile.ts";
import type { ResolutionRecord } from "../../contracts/messages/resolutions.ts";
import type { Day } from "../days.ts";

/** Identifies what a case is about, so that a later run finds the same case again. */
export interface CaseKey {
  kind: "payment" | "deposit" | "reward" | "journal" | "other";
  /** The id of the payment or batch, or the name of the file, account or merchant. */
  subject: string;
  /** Tells cases of one subject apart: a payment's `casePartOf`, or a reward's campaign. */
  part: string;
  class: CaseClass;
}

export interface CasesTable extends CaseKey {
  id: Generated<number>;
  /** The stored name of `Finding.fingerprint`. */
  mark: string;
  status: Case["status"];
  summary: string;
  day: Day;
  merchant: string | null;
  amount: number | null;
  currency: string;
  /** `Evidence[]`, as JSON. */
  evidence: string;
  /** The decisions that a person may take, separated by spaces. */
  decisions: string;
  opened_at: string;
  /** The run that opened the case. */
  opened_in: number;
  /** The last run that still found the problem. */
  seen_in: number;
  decision: Decision | null;
  decided_amount: number | null;
  /** 1 while a decision that moves money waits for the next run. */
  is_pending: Generated<number>;
  paid: number | null;
  /** The resolution that has reserved this case until a second person approves it. */
  awaits_resolution: number | null;
}

/** One decision by a person, about one case or many. */
export interface ResolutionsTable {
  id: Generated<number>;
  request_id: string | null;
  status: ResolutionRecord["status"];
  decision: Decision;
  amount: number | null;
  is_override: number;
  reason: string;
  /** An `Effect`, as JSON. */
  effect: string;
  /** Of the cases as they were when the person decided. */
  digest: string;
  at: string;
  actor: string;
  /** Null unless the person was signed in. */
  person_id: string | null;
  person_email: string | null;
  reviewer: string | null;
  reviewed_at: string | null;
  review_reason: string | null;
  case_count: number;
  /** `number[]`, as JSON. */
  case_ids: string;
}

/** What one run pays one merchant in one currency. */
export interface Payout {
  merchant: string;
  currency: string;
  /** The number of sales and refunds. */
  payments: number;
  /** The sum of the sales, less refunds. */
  sales: number;
  fee: number;
  /** The balance brought forward from earlier runs. */
  brought: number;
  amount: number;
  /** The balance carried to the next run: a debt, or money that has no bank account to go to. */
  carried: number;
}

/** Money that no run pays, because a run that was lost in a restore may have paid it. */
export interface Withheld {
  run: number;
  merchant: string;
  currency: string;
  /** The sum of the sales, less refunds, before the fee. */
  amount: number;
  /** The number of sales and refunds, or 0 for a balance that was carried at the backup. */
  payments: number;
  day: Day;
}

export interface DeskTables {
  /** Has exactly one row. */
  desk: { id: string; last_error: string | null };
  runs: {
    id: number;
    day: Day;
    /** The run's folder in the lake. */
    folder: string;
    /** A `Run`, as JSON. */
    summary: string;
    day_had_ended: number;
    is_finished: Generated<number>;
  };
  files: {
    no: number;
    run: number;
    source: string;
    name: string;
    digest: string;
    first_day: Day | null;
    last_day: Day | null;
    /** A `Coverage`, as JSON. */
    coverage: string;
    /** `Statement[]`, as JSON. */
    statements: string;
  };
  /** Each file's size and change time when it was read. A run skips a file that still has them. */
  stamps: { source: string; name: string; stamp: string };
  cases: CasesTable;
  resolutions: ResolutionsTable;
  /** Every `ApprovalLimit` that has been in force, as JSON. The last one still is. */
  approval_limits: { seq: Generated<number>; at: string; sums: string };
  /** The audit trail. Triggers refuse every update and delete. */
  trail: TrailEntry & { seq: Generated<number>; case_id: number };
  payouts: Payout & { run: number };
  /** `action` is an `Action` as JSON. `outcome` is null until the ledger has answered. */
  actions: { id: Generated<number>; run: number; action: string; outcome: string | null };
  currency_corrections: {
    wrong_code: string;
    right_code: string;
    shift: number;
    minor_unit_sources: string;
    at: string;
    actor: string;
  };
  /** `record` is a `DeskRestore`, as JSON. */
  restores: { number: number; record: string };
  /** What runs that were lost in a restore paid for each sale. See `restore/payables.ts`. */
  lost_payout_lines: {
    rowid: Generated<number>;
    id: string;
    currency: string;
    is_negative: number;
    day: Day;
    amount: number;
  };
  withheld_payouts: Withheld;
}
