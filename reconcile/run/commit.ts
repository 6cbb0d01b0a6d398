// Commits a run: one transaction records its files, cases, payouts and ledger actions in the desk.
import type { Run } from "../../contracts/messages/reconcile.ts";
import { showMoney } from "../../contracts/money.ts";
import { addAction, type LostGrant, type Reversal } from "../act/ledger-actions.ts";
import type { StagedPayouts } from "../act/payout-files.ts";
import { addDays, startOf } from "../days.ts";
import { CaseUpdates, type Finding } from "../desk/case-updates.ts";
import { paymentKeyOf } from "../desk/payment-key.ts";
import { tightenApprovalLimit } from "../desk/resolutions/approval-limit.ts";
import { lapseChangedProposals } from "../desk/resolutions/review.ts";
import { sumOf } from "../money.ts";
import { settleLostLines } from "../restore/payables.ts";
import { fileFindings } from "./file-findings.ts";
import { decisionsInForce, paymentFindings, reversals, rewardFindings } from "./findings.ts";
import type { Ingested } from "./ingest.ts";
import type { RunContext } from "./context.ts";
import { addFile } from "../desk/files.ts";
import { updateCase } from "../desk/cases.ts";
import { campaignCosts, classTallies, tallyOf } from "./tallies.ts";

const MAX_FINDINGS_SHOWN = 1000;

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
    if (findings.length < MAX_FINDINGS_SHOWN) {
      findings.push({ class: finding.class, subject, summary });
    }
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
