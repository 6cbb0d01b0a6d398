// Cases as a run opens, follows and clears them.
import type { CaseClass, Decision, TrailEntry } from "../../contracts/messages/reconcile.ts";
import type { Day } from "../days.ts";
import type { CaseDecision } from "../match/lookup-tables.ts";
import { addToTrail } from "./cases.ts";
import type { DeskDatabase } from "./database.ts";

export interface CaseKey {
  kind: "payment" | "deposit" | "reward" | "journal" | "other";
  subject: string;
  /** A refund's size, or a reward's campaign. */
  part: string;
  class: CaseClass;
}

/** Something that a run found wrong. */
export interface Finding extends CaseKey {
  /** A resolved case is opened anew only if this has changed. */
  mark: string;
  summary: string;
  day: Day;
  merchant?: string | null;
  amount?: number | null;
  currency: string;
  /** `Evidence[]`, as JSON. */
  evidence?: string;
  decisions: Decision[];
}

/** A person's decision that a run has acted on. */
export interface CarriedOut extends CaseKey {
  /** What the run paid the merchant because of it. Null for a deposit, which is paid to nobody. */
  paidNow: number | null;
}

export function lastDecisions(db: DeskDatabase): CaseDecision[] {
  return db.all<CaseDecision>(`
    SELECT kind AS subject, subject AS id, class, CAST(mark AS INTEGER) AS mark, decision,
      iif(kind = 'reward', 0, CAST(part AS INTEGER)) AS refund, part AS campaign, decided_amount AS amount,
      was_dismissed
    FROM cases JOIN (
      SELECT max(id) AS last_id, max(decision = 'dismiss') AS was_dismissed FROM cases
      WHERE status = 'resolved' AND kind IN ('payment', 'deposit', 'reward')
      GROUP BY kind, subject, part
    ) ON last_id = cases.id`);
}

export function waivers(db: DeskDatabase): { merchant: string; day: Day }[] {
  return db.all("SELECT merchant, day FROM cases WHERE kind = 'journal' AND decision = 'pay'");
}

export function isDismissed(db: DeskDatabase, { subject, mark }: Finding): boolean {
  const sql = "SELECT 1 FROM cases WHERE subject = ? AND mark = ? AND decision = 'dismiss'";
  return db.get(sql, subject, mark) !== undefined;
}

export class CaseUpdates {
  readonly #db: DeskDatabase;
  readonly #run: number;
  readonly #at: string;

  constructor(db: DeskDatabase, run: number, at: string) {
    this.#db = db;
    this.#run = run;
    this.#at = at;
  }

  #note(
    id: number,
    action: TrailEntry["action"],
    reason: string,
    decision: Decision | null = null,
    amount: number | null = null,
  ): void {
    const actor = `run ${this.#run}`;
    addToTrail(this.#db, id, { at: this.#at, actor, action, reason, decision, amount });
  }

  #latest(key: CaseKey): { id: number; status: string; mark: string } | undefined {
    const sql = `SELECT id, status, mark FROM cases
      WHERE subject = ? AND kind = ? AND part = ? AND class = ? ORDER BY id DESC LIMIT 1`;
    return this.#db.get(sql, key.subject, key.kind, key.part, key.class);
  }

  /** True if it opens a case. */
  record(finding: Finding): boolean {
    const { mark, summary, day, merchant, amount, currency, evidence = "[]" } = finding;
    const decisions = finding.decisions.join(" ");
    const known = this.#latest(finding);
    if (known?.status === "open") {
      // A corrected file can change any of these, and the next run pays by the corrected ones.
      const sql = `UPDATE cases SET mark = ?, summary = ?, day = ?, merchant = ?, amount = ?,
        currency = ?, evidence = ?, decisions = ?, seen_in = ? WHERE id = ?`;
      const facts = [mark, summary, day, merchant, amount, currency, evidence, decisions];
      this.#db.run(sql, ...facts, this.#run, known.id);
      return false;
    }
    // The SQL has already left out the payments, deposits and rewards whose decisions hold.
    const isDecidedHere = finding.kind === "journal" || finding.kind === "other";
    if (isDecidedHere && known?.status === "resolved" && known.mark === mark) return false;

    const opened = {
      status: "open",
      opened_at: this.#at,
      opened_in: this.#run,
      seen_in: this.#run,
    };
    this.#note(
      this.#db.insert("cases", { ...finding, evidence, decisions, ...opened }),
      "opened",
      summary,
    );
    return true;
  }

  /** Every open case is judged again by every run, so one that was not found is gone. */
  clearUnseen(): number {
    const sql =
      "UPDATE cases SET status = 'cleared' WHERE status = 'open' AND seen_in < ? RETURNING id";
    const cleared = this.#db.all<{ id: number }>(sql, this.#run);
    for (const { id } of cleared)
      this.#note(id, "cleared", "new records or settings have changed the finding");
    return cleared.length;
  }

  /** Says in the trail what came of each decision that was waiting for a run. */
  recordDecisionOutcomes(inForce: readonly CarriedOut[]): void {
    const paidNow = new Map(inForce.map((it) => [this.#latest(it)?.id, it.paidNow]));
    const sql =
      "UPDATE cases SET is_pending = 0 WHERE status = 'resolved' AND is_pending RETURNING id, decision";
    for (const { id, decision } of this.#db.all<{ id: number; decision: Decision }>(sql)) {
      if (paidNow.has(id))
        this.#note(id, "carried_out", "the decision was carried out", decision, paidNow.get(id));
      else this.#note(id, "lapsed", "new records came first, so it was judged afresh", decision);
    }
  }

  /** For a case that the run itself could put right, or found to need nothing. */
  settle(key: CaseKey, how: "cleared" | "dismissed", reason: string): void {
    const known = this.#latest(key);
    if (known?.status !== "open") return;
    const [status, decision] =
      how === "cleared" ? ([how, null] as const) : (["resolved", "dismiss"] as const);
    this.#db.run(
      "UPDATE cases SET status = ?, decision = ? WHERE id = ?",
      status,
      decision,
      known.id,
    );
    this.#note(known.id, status, reason, decision);
  }

  addToSummary(key: CaseKey, words: string): void {
    this.#db.run(
      "UPDATE cases SET summary = summary || ? WHERE id = ?",
      words,
      this.#latest(key)?.id,
    );
  }
}
