import { sql } from "kysely";
import type { Database } from "../database/tables.ts";
import { allCampaigns } from "./campaign-accounts.ts";

type Wallet = Record<string, { accrued: number; credited: number }>;

export async function walletOf(db: Database, userId: string): Promise<Wallet> {
  const sums = await db
    .selectFrom("ledger_rewards")
    .select([
      "campaign",
      sql<string>`sum(case when credit_due_ms is null then 0 else net end)`.as("accrued"),
      sql<string>`sum(case when credit_due_ms is null then net else 0 end)`.as("credited"),
    ])
    .where("user_id", "=", userId)
    // Grouping by `campaign` alone would make SQLite scan the whole primary key.
    .groupBy(["user_id", "campaign"])
    .execute();

  const wallet: Wallet = {};
  for (const { name, currency } of await allCampaigns(db)) {
    const balance = (wallet[currency] ??= { accrued: 0, credited: 0 });
    const sum = sums.find(({ campaign }) => campaign === name);
    balance.accrued += Number(sum?.accrued ?? 0);
    balance.credited += Number(sum?.credited ?? 0);
  }
  return wallet;
}
