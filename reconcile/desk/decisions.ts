// The decisions that people have taken on cases, in the form that the matching SQL reads.
import { sql } from "kysely";
import type { CaseDecision, Waiver } from "../match/lookup-tables.ts";
import type { Finding } from "./case-updates.ts";
import type { DeskDatabase } from "./database.ts";
import { paymentKeyOf } from "./payment-key.ts";

/** The latest decision on each payment, deposit and reward. */
export async function lastDecisions(db: DeskDatabase): Promise<CaseDecision[]> {
  const latest = db
    .selectFrom("cases")
    .select([
      db.fn.max("id").as("last_id"),
      sql<0 | 1>`max(decision = 'dismiss')`.as("was_dismissed"),
    ])
    .where("status", "=", "resolved")
    .where("kind", "in", ["payment", "deposit", "reward"])
    .groupBy(["kind", "subject", "part"]);
  const decisions = await db
    .selectFrom("cases")
    .innerJoin(latest.as("latest"), "last_id", "cases.id")
    .select(["kind as subject", "subject as id", "part as campaign", "class"])
    .select(["decision", "decided_amount as amount", "was_dismissed"])
    .select(sql<number>`cast(mark as integer)`.as("fingerprint"))
    .execute();
  return decisions.map((it) => ({
    ...it,
    ...paymentKeyOf(it.subject === "reward" ? "0" : it.campaign),
  }));
}

/** The missing journals that a person chose not to wait for. */
export function waivers(db: DeskDatabase): Promise<Waiver[]> {
  return db
    .selectFrom("cases")
    .select(["merchant", "day", "currency"])
    .distinct()
    .where("kind", "=", "journal")
    .where("decision", "=", "pay")
    .execute();
}

export async function isDismissed(db: DeskDatabase, finding: Finding): Promise<boolean> {
  const dismissed = await db
    .selectFrom("cases")
    .select("id")
    .where("subject", "=", finding.subject)
    .where("mark", "=", finding.fingerprint)
    .where("decision", "=", "dismiss")
    .execute();
  return dismissed.length > 0;
}
