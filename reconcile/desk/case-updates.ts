// How a run opens, updates and clears cases. Each change of status is added to the case's trail.
import { sql } from "kysely";
import type { Decision, TrailEntry } from "../../contracts/messages/reconcile.ts";
import type { Day } from "../days.ts";
import { addToTrail, latestCase, updateCase } from "./cases.ts";
import type { DeskDatabase } from "./database.ts";
import type { CaseKey } from "./tables.ts";

/** A problem that a run found. It opens a case, or updates the case that is already open. */
export interface Finding extends CaseKey {
  /** Sums up what was found. A resolved case is followed by a new one only if this changes. */
  fingerprint: string;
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

type TrailDetails = Pick<TrailEntry, "action" | "reason"> & Partial<TrailEntry>;

export class CaseUpdates {
  readonly #db: DeskDatabase;
  readonly #run: number;
  readonly #at: string;

  constructor(db: DeskDatabase, run: number, at: string) {
    this.#db = db;
    this.#run = run;
    this.#at = at;
  }

  #addToTrail(id: number, details: TrailDetails): Promise<void> {
    return addToTrail(this.#db, id, { at: this.#at, actor: `run ${this.#run}`, ...details });
  }

  /** Returns true if the finding opened a new case. */
  async record(finding: Finding): Promise<boolean> {
    const { fingerprint, merchant = null, amount = null, evidence = "[]", ...rest } = finding;
    const decisions = finding.decisions.join(" ");
    const columns = { ...rest, mark: fingerprint, merchant, amount, evidence, decisions };
    const known = await latestCase(this.#db, finding);
    if (known?.status === "open") {
      // A corrected file can change any column, and the next run pays by the corrected values.
      await updateCase(this.#db, known.id, { ...columns, seen_in: this.#run });
      return false;
    }
    // The matching SQL has already left out payments, deposits and rewards whose decisions still
    // hold, so only the other kinds need this check.
    const needsCheck = finding.kind === "journal" || finding.kind === "other";
    const isDecided = known?.status === "resolved" && known.fingerprint === fingerprint;
    if (needsCheck && isDecided) return false;

    const opened = { opened_at: this.#at, opened_in: this.#run, seen_in: this.#run };
    const { insertId } = await this.#db
      .insertInto("cases")
      .values({ ...columns, ...opened, status: "open" })
      .executeTakeFirstOrThrow();
    await this.#addToTrail(Number(insertId), { action: "opened", reason: finding.summary });
    return true;
  }

  /** Every run checks every open case again, so a case that this run did not find is cleared. */
  async clearUnseen(): Promise<number> {
    const cleared = await this.#db
      .updateTable("cases")
      .set({ status: "cleared" })
      .where("status", "=", "open")
      .where("seen_in", "<", this.#run)
      .returning("id")
      .execute();
    const reason = "new records or settings have changed the finding";
    for (const { id } of cleared) await this.#addToTrail(id, { action: "cleared", reason });
    return cleared.length;
  }

  /** Adds to the trail whether each decision that waited for this run was carried out or lapsed. */
  async recordDecisionOutcomes(inForce: readonly CarriedOut[]): Promise<void> {
    const paidByCase = new Map<number | undefined, number | null>();
    for (const it of inForce) paidByCase.set((await latestCase(this.#db, it))?.id, it.paidNow);
    const pending = await this.#db
      .updateTable("cases")
      .set({ is_pending: 0 })
      .where("status", "=", "resolved")
      .where("is_pending", "=", 1)
      .returning(["id", "decision"])
      .execute();
    for (const { id, decision } of pending) {
      const outcome: TrailDetails = paidByCase.has(id)
        ? { action: "carried_out", reason: "the decision was carried out" }
        : { action: "lapsed", reason: "new records arrived first, so it was classified again" };
      await this.#addToTrail(id, { ...outcome, decision, amount: paidByCase.get(id) });
    }
  }

  /** Closes an open case without a person: the run fixed the problem, or found nothing to do. */
  async close(key: CaseKey, how: "cleared" | "dismissed", reason: string): Promise<void> {
    const known = await latestCase(this.#db, key);
    if (known?.status !== "open") return;
    const status = how === "cleared" ? "cleared" : "resolved";
    const decision = how === "cleared" ? null : "dismiss";
    await updateCase(this.#db, known.id, { status, decision });
    await this.#addToTrail(known.id, { action: status, reason, decision });
  }

  async addToSummary(key: CaseKey, text: string): Promise<void> {
    const known = await latestCase(this.#db, key);
    if (known === undefined) return;
    await this.#db
      .updateTable("cases")
      .set({ summary: sql`summary || ${text}` })
      .where("id", "=", known.id)
      .execute();
  }
}
