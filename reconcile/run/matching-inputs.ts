// Prepares the Parquet files that the matching SQL reads.
import { reversedFor } from "../act/ledger-actions.ts";
import { addDays, type Day, earliest } from "../days.ts";
import { lastRun } from "../desk/runs.ts";
import type { Tables } from "../match/engine.ts";
import { withItemRowsMerged } from "../match/item-rows.ts";
import { withLumpsCountedOnce } from "../match/lump-entries.ts";
import { lookupTables, type UnreadFile } from "../match/lookup-tables.ts";
import { loadRelatedRecords, type RelatedRecords } from "../match/related-records.ts";
import { RewardLoader } from "../match/rewards.ts";
import { fetchHistory } from "./lake-objects.ts";
import { checkCurrenciesCorrected, withCorrectedCurrencies } from "./corrected-currencies.ts";
import { refusalFinding } from "./file-findings.ts";
import { checkFirstDay } from "./first-day.ts";
import type { FreshFile, Ingested } from "./ingest.ts";
import type { RunContext } from "./context.ts";
import { filesWhere } from "../desk/files.ts";
import { isDismissed, lastDecisions, waivers } from "../desk/decisions.ts";

/**
 * Loads the related records since a day. If that finds only the later records of a settled sale, it
 * starts again from an earlier day, because a partly loaded sale would be classified wrongly.
 */
async function loadCompleteHistory(
  context: RunContext,
  fresh: FreshFile[],
  since: Day,
): Promise<RelatedRecords> {
  const { duckdb } = context;
  const history = await fetchHistory(context, since);
  const rows: string[] = [];
  for (const file of fresh) rows.push(await withCorrectedCurrencies(context, file.rows));
  const related = await loadRelatedRecords(duckdb, rows, history, "SELECT id FROM booked");
  await duckdb.view("earlier", related.earlier);
  if (history.open === undefined) return related;

  const { day } = await duckdb.one<{ day: Day | null }>(`
    SELECT min(day) - 1 AS day FROM earlier
    WHERE subject = 'payment' AND id NOT IN (FROM left_open)`);
  return day === null || day >= since ? related : loadCompleteHistory(context, fresh, day);
}

/**
 * Returns the new records, the related earlier ones, the ledger's rewards and the lookup tables.
 */
export async function prepareMatchingInputs(
  context: RunContext,
  { fresh, refused }: Ingested,
): Promise<Tables> {
  const { duckdb, db, day, config } = context;
  const { campaigns } = context.loaded.config;
  const hasCampaigns = Object.keys(campaigns).length > 0;

  await checkFirstDay(context, fresh);
  await checkCurrenciesCorrected(context);
  context.onProgress("loading earlier records");
  const firstDay = earliest([day, ...fresh.flatMap((file) => file.firstDay ?? [])]) ?? day;
  const since = addDays(firstDay, -config.lookBackDays);
  const rewards = new RewardLoader(
    duckdb,
    hasCampaigns ? await context.books() : undefined,
    campaigns,
    config.timeZone,
    context.secrets.optional("SURGEGATE_DRAW_KEY"),
  );
  await rewards.loadDay(day);
  const { records: asRead, earlier } = await loadCompleteHistory(context, fresh, since);
  const countedOnce = await withLumpsCountedOnce(duckdb, asRead);
  const records = await withItemRowsMerged(duckdb, countedOnce, config);
  await duckdb.view("records", records);

  const leftOpen = (await lastRun(db)) === undefined ? "" : "UNION FROM left_open";
  await rewards.loadIds(
    `SELECT id FROM records WHERE side = 'platform' AND amount >= 0 ${leftOpen}`,
  );

  const oldest = await duckdb.one<{ day: Day | null }>("SELECT min(day) - 1 AS day FROM records");
  const coveredFrom = earliest([since, oldest.day ?? since]) ?? since;
  const files = [...(await filesWhere(db, "last_day", ">=", coveredFrom)), ...fresh];
  const unreadFiles: UnreadFile[] = [];
  for (const file of refused) {
    if (!(await isDismissed(db, refusalFinding(context, file)))) unreadFiles.push(file);
  }
  const lookups = await lookupTables(duckdb, {
    config,
    day,
    campaigns: Object.keys(campaigns),
    coverage: files.map((file) => ({ source: file.source, ...file.coverage })),
    unreadFiles,
    decisions: await lastDecisions(db),
    waivers: await waivers(db),
    reversed: await reversedFor(db, day),
  });
  return { records, earlier, rewards: [await rewards.save()], ...lookups };
}
