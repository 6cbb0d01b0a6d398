// The one transaction by which a run takes effect.
import type { CampaignCost, Run } from "../../contracts/messages/reconcile.ts";
import { showMoney } from "../../contracts/money.ts";
import { addAction, type LostGrant, type Reversal } from "../act/ledger-actions.ts";
import type { StagedPayouts } from "../act/payout-files.ts";
import { addDays, startOf } from "../days.ts";
import { CaseUpdates, type Finding } from "../desk/case-updates.ts";
import { addFile } from "../desk/runs.ts";
import { literal } from "../duckdb.ts";
import { sumOf, sumsOf } from "../money.ts";
import { settleLostLines } from "../restore/payables.ts";
import { fileFindings } from "./file-findings.ts";
import { decisionsInForce, paymentFindings, reversals, rewardFindings } from "./findings.ts";
import type { Ingested } from "./ingest.ts";
import type { RunContext } from "./context.ts";

const MAX_FINDINGS_SHOWN = 1000;

type Tally = Run["reversals"];

const tallyOf = (items: { currency: string; amount: number }[]): Tally => ({
  count: items.length,
  sums: sumsOf(items),
});

async function classTallies({ duckdb }: RunContext): Promise<Run["classes"]> {
  const rows = await duckdb.all<{
    class: string;
    currency: string;
    count: number;
    amount: number;
  }>(`
    SELECT class, currency, count(*) AS count, coalesce(sum(amount), 0) AS amount
    FROM (
      SELECT class, currency, coalesce(amount, merchant_amount, bank_amount) AS amount FROM results
      WHERE subject = 'payment' AND class <> 'void' OR subject = 'deposit' AND class LIKE '%deposit%'
      UNION ALL
      SELECT class, currency, coalesce(granted, promised) FROM reward_results WHERE is_due)
    GROUP BY ALL ORDER BY count DESC, class`);
  const tallies = [...Map.groupBy(rows, (row) => row.class)].map(([name, group]) => [
    name,
    { count: sumOf(group.map((row) => row.count)), sums: sumsOf(group) },
  ]);
  return Object.fromEntries(tallies) as Run["classes"];
}

/** The campaigns' own totals are filled in once the run's ledger actions are done. */
async function campaignCosts({ duckdb, day, loaded }: RunContext): Promise<CampaignCost[]> {
  const ofDay = await duckdb.all<Pick<CampaignCost, "campaign" | "rewardsChecked" | "costOfDay">>(`
    SELECT campaign, count(*) AS rewardsChecked,
      coalesce(sum(granted - taken_back) FILTER (id NOT IN (SELECT id FROM results WHERE reverse_now)), 0) AS costOfDay
    FROM rewards WHERE day = ${literal(day)} GROUP BY campaign`);
  return Object.entries(loaded.config.campaigns).map(([campaign, { currency, budget }]) => {
    const totals = { budget, granted: 0, stranded: 0, remaining: budget };
    const costs = ofDay.find((it) => it.campaign === campaign);
    return { campaign, currency, rewardsChecked: 0, costOfDay: 0, ...costs, ...totals };
  });
}

function reversalFinding({
  transactionSn,
  amount,
  currency,
  isAutomatic,
}: Reversal): Run["findings"][number] {
  const why = isAutomatic ? "which the merchant's complete journal lacks" : "as the desk decided";
  const summary = `reversed a sale of ${showMoney(amount, currency)}, ${why}`;
  return {
    class: isAutomatic ? "dropped_acknowledgement" : "reversed",
    subject: transactionSn,
    summary,
  };
}

function recordFiles({ db }: RunContext, { fresh, stamps }: Ingested): void {
  for (const file of fresh) addFile(db, file);
  for (const { source, name, stamp } of stamps)
    db.run("REPLACE INTO stamps VALUES (?, ?, ?)", source, name, stamp);
}

/** Notes on every case of a payment that this run judged, closed ones too, what has been paid. */
async function recordSumsPaid({ db, duckdb }: RunContext): Promise<void> {
  const cases = db.all<object>("SELECT id, subject, part, paid FROM cases WHERE kind = 'payment'");
  const columns = { id: "BIGINT", subject: "VARCHAR", part: "VARCHAR", paid: "BIGINT" };
  await duckdb.load("payment_cases", columns, cases);
  const changed = await duckdb.all<{ id: number; paid: number }>(`
    SELECT c.id, r.paid FROM results r
    JOIN payment_cases c ON c.subject = r.id AND c.part = CAST(r.refund AS VARCHAR)
    WHERE r.subject = 'payment' AND c.paid IS DISTINCT FROM r.paid`);
  for (const { id, paid } of changed) db.run("UPDATE cases SET paid = ? WHERE id = ?", paid, id);
}

export interface RunWork {
  startedMs: number;
  seconds: Run["seconds"];
  ingested: Ingested;
  staged: StagedPayouts;
}

async function recordAll(
  context: RunContext,
  { startedMs, seconds, ingested, staged }: RunWork,
): Promise<Run> {
  const { db, duckdb, id, day, config, dryRun } = context;
  const startedAt = new Date(startedMs).toISOString();
  const ofFiles = await fileFindings(context, ingested);
  recordFiles(context, ingested);
  await duckdb.load(
    "file_names",
    { no: "INTEGER", name: "VARCHAR" },
    db.all("SELECT no, name FROM files"),
  );

  const reversed = await reversals(context);
  const findings = reversed.slice(0, MAX_FINDINGS_SHOWN).map(reversalFinding);
  const caseUpdates = new CaseUpdates(db, id, startedAt);
  let opened = 0;
  const record = (finding: Finding): void => {
    if (!caseUpdates.record(finding)) return;
    opened++;
    const { subject, summary } = finding;
    if (findings.length < MAX_FINDINGS_SHOWN)
      findings.push({ class: finding.class, subject, summary });
  };

  caseUpdates.recordDecisionOutcomes(await decisionsInForce(context));
  [...ofFiles, ...staged.findings].forEach(record);
  for await (const finding of paymentFindings(context)) record(finding);
  const grants: LostGrant[] = [];
  for await (const [finding, grant] of rewardFindings(context)) {
    record(finding);
    if (grant !== undefined) grants.push(grant);
  }
  const cleared = caseUpdates.clearUnseen();
  await recordSumsPaid(context);
  await settleLostLines(context, caseUpdates);

  for (const action of [...reversed, ...grants]) addAction(db, id, action);
  for (const payout of staged.payouts) db.insert("payouts", { run: id, ...payout });
  for (const withheld of staged.withheld) db.insert("withheld_payouts", { ...withheld });
  const classes = await classTallies(context);
  return {
    id,
    day,
    dryRun,
    engine: config.engine,
    startedAt,
    seconds,
    files: ingested.outcomes,
    classes,
    payout: {
      ...tallyOf(staged.payouts.filter((payout) => payout.amount > 0)),
      payments: sumOf(staged.payouts.map((payout) => payout.payments)),
      files: staged.files,
    },
    reversals: tallyOf(reversed),
    lostGrants: classes.lost_grant ?? tallyOf([]),
    cases: { opened, cleared, open: 0 },
    findings,
    campaigns: await campaignCosts(context),
    reports: [],
  };
}

export async function commitRun(context: RunContext, work: RunWork): Promise<void> {
  const { db, id, day, folder, config } = context;
  await db.transaction(async () => {
    const summary = JSON.stringify(await recordAll(context, work));
    const dayHadEnded = work.startedMs >= startOf(addDays(day, 1), config.timeZone);
    context.signal?.throwIfAborted();
    db.insert("runs", { id, day, folder, summary, day_had_ended: Number(dayHadEnded) });
  });
}
