// Gathers the SQL's inputs.
import { reversedFor } from "../act/ledger-actions.ts";
import { addDays, type Day, earliest } from "../days.ts";
import { isDismissed, lastDecisions, waivers } from "../desk/casework.ts";
import { filesSince, lastRun } from "../desk/runs.ts";
import type { Tables } from "../match/engine.ts";
import { smallInputs } from "../match/inputs.ts";
import { recall, type Recalled } from "../match/recall.ts";
import { RewardLoader } from "../match/rewards.ts";
import { fetchHistory } from "./archive.ts";
import { checkCurrenciesCorrected, withRightCurrencies } from "./corrected-currencies.ts";
import { refusalFinding } from "./file-findings.ts";
import { checkFirstDay } from "./first-day.ts";
import type { FreshFile, Ingested } from "./ingest.ts";
import type { Night } from "./workplace.ts";

/** Reaches further back whenever a settled sale has come back with only its later records. */
async function recallWhole(night: Night, fresh: FreshFile[], since: Day): Promise<Recalled> {
  const { duck } = night;
  const history = await fetchHistory(night, since);
  const rows: string[] = [];
  for (const file of fresh) rows.push(await withRightCurrencies(night, file.rows));
  const recalled = await recall(duck, rows, history, "SELECT id FROM booked");
  await duck.view("earlier", recalled.earlier);
  if (history.open === undefined) return recalled;

  const { day } = await duck.one<{ day: Day | null }>(`
    SELECT min(day) - 1 AS day FROM earlier
    WHERE subject = 'payment' AND id NOT IN (FROM left_open)`);
  return day === null || day >= since ? recalled : recallWhole(night, fresh, day);
}

/** Tonight's records, the earlier ones that they bear on, the ledger's rewards and the settings. */
export async function gatherInputs(night: Night, { fresh, refused }: Ingested): Promise<Tables> {
  const { duck, db, day, config } = night;
  const { campaigns } = night.loaded.config;
  const hasCampaigns = Object.keys(campaigns).length > 0;

  checkFirstDay(night, fresh);
  checkCurrenciesCorrected(night);
  night.onProgress("recalling earlier nights");
  const firstDay = earliest([day, ...fresh.flatMap((file) => file.firstDay ?? [])]) ?? day;
  const since = addDays(firstDay, -config.lookBackDays);
  const rewards = new RewardLoader(
    duck,
    hasCampaigns ? await night.books() : undefined,
    campaigns,
    config.timeZone,
    night.secrets.optional("SURGEGATE_DRAW_KEY"),
  );
  await rewards.loadDay(day);
  const { records, earlier } = await recallWhole(night, fresh, since);

  const leftOpen = lastRun(db) === undefined ? "" : "UNION FROM left_open";
  await rewards.loadIds(
    `SELECT id FROM records WHERE side = 'platform' AND amount >= 0 ${leftOpen}`,
  );

  const oldest = await duck.one<{ day: Day | null }>("SELECT min(day) - 1 AS day FROM records");
  const files = [...filesSince(db, earliest([since, oldest.day ?? since]) ?? since), ...fresh];
  const small = await smallInputs(duck, {
    config,
    day,
    campaigns: Object.keys(campaigns),
    coverage: files.map((file) => ({ source: file.source, ...file.coverage })),
    doubts: refused.filter((file) => !isDismissed(db, refusalFinding(night, file))),
    decisions: lastDecisions(db),
    waivers: waivers(db),
    reversed: reversedFor(db, day),
  });
  return { records, earlier, rewards: [await rewards.save()], ...small };
}
