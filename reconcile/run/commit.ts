// Commits a run: one transaction records its files, cases, payouts and ledger actions in the desk.
import type { CampaignCost, Run } from "../../contracts/messages/reconcile.ts";
import { showMoney } from "../../contracts/money.ts";
import { addAction, type LostGrant, type Reversal } from "../act/ledger-actions.ts";
import type { StagedPayouts } from "../act/payout-files.ts";
import { addDays, startOf } from "../days.ts";
import { CaseUpdates, type Finding } from "../desk/case-updates.ts";
import { paymentKeyOf } from "../desk/payment-key.ts";
import { tightenApprovalLimit } from "../desk/resolutions/approval-limit.ts";
import { lapseChangedProposals } from "../desk/resolutions/review.ts";
import { literal } from "../duckdb.ts";
import { sumOf, sumsOf } from "../money.ts";
import { settleLostLines } from "../restore/payables.ts";
import { fileFindings } from "./file-findings.ts";
import { decisionsInForce, paymentFindings, reversals, rewardFindings } from "./findings.ts";
import type { Ingested } from "./ingest.ts";
import type { RunContext } from "./context.ts";
import { addFile } from "../desk/files.ts";
import { updateCase } from "../desk/cases.ts";

const MAX_FINDINGS_SHOWN = 1000;

type Tally = Run["reversals"];

const tallyOf = (items: { currency: string; amount: number }[]): Tally => ({
  count: items.length,
  sums: sumsOf(items),
});

/** What a person has decided is no longer a discrepancy, so it is counted under the decision. */
const CLASS_OR_DECISION = `CASE decision
  WHEN 'pay' THEN if(subject = 'deposit', 'released_by_decision', 'paid_by_decision')
  WHEN 'reverse' THEN 'reversed_by_decision' WHEN 'dismiss' THEN 'dismissed_by_decision'
  ELSE found END`;

async function classTallies({ duckdb }: RunContext): Promise<Run["classes"]> {
  const rows = await duckdb.all<{
    class: string;
    currency: string;
    count: number;
    amount: number;
  }>(`
    SELECT class, currency, count(*) AS count, coalesce(sum(amount), 0) AS amount
    FROM (
      SELECT ${CLASS_OR_DECISION} AS class, currency,
        CASE WHEN decision = 'pay' AND subject = 'payment' THEN paid
          ELSE coalesce(amount, merchant_amount, bank_amount) END AS amount
      FROM (SELECT * RENAME (class AS found) FROM results)
      WHERE subject = 'payment' AND found <> 'void' OR subject = 'deposit' AND found LIKE '%deposit%'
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

async function recordFiles({ db }: RunContext, { fresh, stamps }: Ingested): Promise<void> {
  for (const file of fresh) await addFile(db, file);
  for (const stamp of stamps) await db.replaceInto("stamps").values(stamp).execute();
}

/**
 * Stores the sum paid so far on every case, open or closed, of each payment that this run
 * classified.
 */
async function recordSumsPaid({ db, duckdb }: RunContext): Promise<void> {
  const cases = await db
    .selectFrom("cases")
    .select(["id", "subject", "part", "paid"])
    .where("kind", "=", "payment")
    .execute();
  const columns = {
    id: "BIGINT",
    subject: "VARCHAR",
    refund: "BIGINT",
    refund_no: "INTEGER",
    paid: "BIGINT",
  };
  const keyed = cases.map((found) => ({ ...found, ...paymentKeyOf(found.part) }));
  await duckdb.load("payment_cases", columns, keyed);
  const changed = await duckdb.all<{ id: number; paid: number }>(`
    SELECT c.id, r.paid FROM results r
    JOIN payment_cases c ON c.subject = r.id AND c.refund = r.refund AND c.refund_no = r.refund_no
    WHERE r.subject = 'payment' AND c.paid IS DISTINCT FROM r.paid`);
  for (const { id, paid } of changed) await updateCase(db, id, { paid });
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
  await recordFiles(context, ingested);
  const fileNames = await db.selectFrom("files").select(["no", "name"]).execute();
  await duckdb.load("file_names", { no: "INTEGER", name: "VARCHAR" }, fileNames);

  const reversed = await reversals(context);
  const findings = reversed.slice(0, MAX_FINDINGS_SHOWN).map(reversalFinding);
  const caseUpdates = new CaseUpdates(db, id, startedAt);
  let opened = 0;
  const record = async (finding: Finding): Promise<void> => {
    if (!(await caseUpdates.record(finding))) return;
    opened++;
    const { subject, summary } = finding;
    if (findings.length < MAX_FINDINGS_SHOWN)
      findings.push({ class: finding.class, subject, summary });
  };

  await caseUpdates.recordDecisionOutcomes(await decisionsInForce(context));
  for (const finding of [...ofFiles, ...staged.findings]) await record(finding);
  for await (const finding of paymentFindings(context)) await record(finding);
  const grants: LostGrant[] = [];
  for await (const [finding, grant] of rewardFindings(context)) {
    await record(finding);
    if (grant !== undefined) grants.push(grant);
  }
  const cleared = await caseUpdates.clearUnseen();
  await recordSumsPaid(context);
  await settleLostLines(context, caseUpdates);
  await tightenApprovalLimit(db, config.secondApprovalAbove);
  await lapseChangedProposals(db, `run ${id}`, startedAt);

  for (const action of [...reversed, ...grants]) await addAction(db, id, action);
  for (const payout of staged.payouts) {
    await db
      .insertInto("payouts")
      .values({ run: id, ...payout })
      .execute();
  }
  for (const withheld of staged.withheld) {
    await db.insertInto("withheld_payouts").values(withheld).execute();
  }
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
  const { id, day, folder, config } = context;
  await context.db.transaction().execute(async (db) => {
    const summary = JSON.stringify(await recordAll({ ...context, db }, work));
    const dayHadEnded = work.startedMs >= startOf(addDays(day, 1), config.timeZone);
    context.signal?.throwIfAborted();
    const run = { id, day, folder, summary, day_had_ended: Number(dayHadEnded) };
    await db.insertInto("runs").values(run).execute();
  });
}
