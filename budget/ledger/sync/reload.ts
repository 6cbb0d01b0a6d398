// Loads a new epoch into Redis from SQL. Two ledgers may do it at once, and it can start over at any point.
import type { LedgerScripts } from "../../store/index.ts";
import type { SqlStore } from "../books/transaction.ts";
import type { CampaignRow, Database } from "../database/tables.ts";

const FIELDS_AT_ONCE = 2000;
/** Grants wait for the load, so it is kept short. SQL answers for the older ids. */
const RECENT_ANSWERS = 20_000;

/** Pages of a campaign's counters. */
export async function* counterPages(
  db: Database,
  campaign: string,
): AsyncGenerator<{ name: string; value: number }[]> {
  const all = db
    .selectFrom("ledger_counters")
    .select(["name", "value"])
    .where("campaign", "=", campaign);
  for (let after: string | undefined = ""; after !== undefined;) {
    const page: { name: string; value: number }[] = await all
      .where("name", ">", after)
      .orderBy("name")
      .limit(FIELDS_AT_ONCE)
      .execute();
    if (page.length > 0) yield page;
    after = page.at(-1)?.name;
  }
}

export async function reload(
  store: SqlStore,
  scripts: LedgerScripts,
  books: string,
  row: CampaignRow,
): Promise<void> {
  const { name: campaign, epoch, currency, budget, paused, closed_at: closedAt } = row;
  const nowMs = store.nowMs();
  const load = await scripts.beginLoad({ books, epoch, currency, budget, paused, closedAt, nowMs });
  if (load === null) return;

  let counterCount = 0;
  for await (const page of counterPages(store.db, campaign)) {
    counterCount += page.length;
    const counters = page.flatMap(({ name, value }) => [name, String(value)]);
    if (!(await scripts.load(load, { counters, records: [] }))) return;
  }

  const recent = await store.db
    .selectFrom("ledger_rewards")
    .select(["transaction_sn", "record"])
    .where("campaign", "=", campaign)
    .orderBy("known_at_ms", "desc")
    .limit(RECENT_ANSWERS + 1)
    .execute();
  for (let start = 0; start < recent.length; start += FIELDS_AT_ONCE) {
    const page = recent.slice(start, start + FIELDS_AT_ONCE);
    const records = page.flatMap((reward) => [reward.transaction_sn, reward.record]);
    if (!(await scripts.load(load, { counters: [], records }))) return;
  }

  const hasForgotten = Number(recent.length > RECENT_ANSWERS);
  const last = { hasForgotten, counters: counterCount, answers: recent.length };
  await scripts.load(load, { counters: [], records: [], last });
}
