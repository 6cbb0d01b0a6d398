// Reads merchants' payouts from the desk.
import { sql, type SqlBool } from "kysely";
import { SurgegateError } from "../../contracts/errors.ts";
import type { PayoutDetail, PayoutPage, PayoutQuery } from "../../contracts/messages/payouts.ts";
import { caseInsensitiveGlob } from "../desk/case-insensitive-glob.ts";
import type { DeskDatabase } from "../desk/database.ts";
import { payingRuns } from "./paying-runs.ts";

const COLUMNS = [
  "run",
  "merchant as merchantId",
  "currency",
  "payments",
  "sales",
  "fee",
  "brought",
  "amount",
  "carried",
] as const;

export async function listPayouts(db: DeskDatabase, query: PayoutQuery): Promise<PayoutPage> {
  const { merchant, from, to, run, offset, limit } = query;
  const isInPeriod = (day: string): boolean =>
    (from === undefined || day >= from) && (to === undefined || day <= to);
  const runs = (await payingRuns(db)).filter(
    ({ id, day }) => (run === undefined || id === run) && isInPeriod(day),
  );
  const dayByRun = new Map(runs.map(({ id, day }) => [id, day]));
  const matching = db
    .selectFrom("payouts")
    .where(
      sql<SqlBool>`run IN (SELECT value FROM json_each(${JSON.stringify([...dayByRun.keys()])}))`,
    )
    .where(sql<SqlBool>`merchant GLOB ${`*${caseInsensitiveGlob(merchant ?? "")}*`}`);
  const rows = await matching
    .select(COLUMNS)
    .orderBy("run", "desc")
    .orderBy("merchant")
    .orderBy("currency")
    .limit(limit)
    .offset(offset)
    .execute();
  const { total } = await matching
    .select(db.fn.countAll<number>().as("total"))
    .executeTakeFirstOrThrow();
  return { payouts: rows.map((row) => ({ ...row, day: dayByRun.get(row.run) ?? null })), total };
}

export async function readPayout(
  db: DeskDatabase,
  run: number,
  { merchant, currency }: { merchant: string; currency: string },
): Promise<Omit<PayoutDetail, "day" | "files" | "breakdown">> {
  const ofMerchant = db.selectFrom("payouts").where((eb) => eb.and({ merchant, currency }));
  const payout = await ofMerchant.select(COLUMNS).where("run", "=", run).executeTakeFirst();
  if (payout === undefined) {
    throw new SurgegateError(
      "unknown_payout",
      `run ${run} has no payout in ${currency} to ${merchant}`,
    );
  }
  const neighbours = await ofMerchant
    .select(sql<number | null>`max(run) FILTER (WHERE run < ${run})`.as("previousRun"))
    .select(sql<number | null>`min(run) FILTER (WHERE run > ${run})`.as("nextRun"))
    .executeTakeFirstOrThrow();
  return { ...payout, ...neighbours };
}

/** The number of sales and refunds in all of a run's payouts. */
export async function lineCount(db: DeskDatabase, run: number): Promise<number> {
  const { count } = await db
    .selectFrom("payouts")
    .select(db.fn.sum<number | null>("payments").as("count"))
    .where("run", "=", run)
    .executeTakeFirstOrThrow();
  return count ?? 0;
}
