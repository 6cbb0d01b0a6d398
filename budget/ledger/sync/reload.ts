// Loads a new epoch from SQL into Redis. Two ledgers may run the load at the same time, and a load
// that was interrupted can be started again.
import type { LedgerScripts } from "../../store/index.ts";
import { latestRecords } from "../books/booked-rewards.ts";
import type { SqlStore } from "../books/transaction.ts";
import type { CampaignRow, Database } from "../database/tables.ts";

const FIELDS_PER_PAGE = 2000;
/**
 * Grants wait for the load, so only the latest answers are loaded. Older ids are looked up in SQL.
 */
const RECENT_ANSWERS = 20_000;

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
      .limit(FIELDS_PER_PAGE)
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

  const recent = await latestRecords(store.db, campaign, RECENT_ANSWERS + 1);
  for (let start = 0; start < recent.length; start += FIELDS_PER_PAGE) {
    const page = recent.slice(start, start + FIELDS_PER_PAGE);
    const records = page.flatMap((reward) => [reward.transaction_sn, reward.record]);
    if (!(await scripts.load(load, { counters: [], records }))) return;
  }

  const hasForgotten = Number(recent.length > RECENT_ANSWERS);
  const last = { hasForgotten, counters: counterCount, answers: recent.length };
  await scripts.load(load, { counters: [], records: [], last });
}
