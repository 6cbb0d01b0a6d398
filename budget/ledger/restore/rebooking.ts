// Shared steps for booking again what was decided in a restore's gap. Redis is reloaded afterwards,
// so the cap counters are changed directly in SQL and no corrections are queued.
import { counterChanges } from "../../rules/counters.ts";
import type { CampaignAccounts } from "../books/campaign-accounts.ts";
import { RewardBatch } from "../books/reward-batch.ts";
import { chunksOf } from "../database/chunks.ts";
import type { Database } from "../database/tables.ts";
import { upsert } from "../database/upsert.ts";

export async function readCounters(
  db: Database,
  campaign: string,
  names: string[],
): Promise<Map<string, number>> {
  const values = new Map<string, number>();
  const all = db.selectFrom("ledger_counters").selectAll().where("campaign", "=", campaign);
  for (const chunk of chunksOf(names)) {
    for (const row of await all.where("name", "in", chunk).execute()) {
      values.set(row.name, row.value);
    }
  }
  return values;
}

/** Sets each named counter to `combine(its present value, the given value)`. */
export async function changeCounters(
  trx: Database,
  campaign: string,
  given: [name: string, value: number][],
  combine: (present: number, value: number) => number,
): Promise<void> {
  const names = given.map(([name]) => name);
  const present = await readCounters(trx, campaign, names);
  // A scan of Redis may give a name twice.
  const rows = [...new Map(given)].map(([name, value]) => {
    return { campaign, name, value: combine(present.get(name) ?? 0, value) };
  });
  await upsert(trx, "ledger_counters", rows);
}

/** Runs `change` on these transactions' records, then saves them and updates their cap counters. */
export async function rebook(
  accounts: CampaignAccounts,
  transactionSns: string[],
  change: (batch: RewardBatch) => void,
): Promise<RewardBatch> {
  const ids = [...new Set(transactionSns)];
  const batch = await RewardBatch.read(accounts, ids);
  const before = ids.map((id) => batch.get(id));
  change(batch);
  await batch.save();
  const after = ids.map((id) => batch.get(id));
  const add = (present: number, value: number): number => present + value;
  await changeCounters(accounts.journal.trx, accounts.row.name, counterChanges(before, after), add);
  return batch;
}
