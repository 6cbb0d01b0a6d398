// Writes the HTML and CSV reports that each run leaves for finance.
import { mkdir, mkdtempDisposable, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Case, CasePage, Run } from "../../contracts/messages/reconcile.ts";
import { actionsOf } from "../act/ledger-actions.ts";
import { payoutsOf } from "../act/payouts.ts";
import { listCases } from "../desk/cases.ts";
import type { DeskDatabase } from "../desk/database.ts";
import { listRuns } from "../desk/runs.ts";
import { DuckDb } from "../duckdb.ts";
import type { RunContext, ReconcileContext } from "../run/context.ts";
import { type CsvColumns, type RowPages, writeCsv, writeRowsCsv } from "./csv.ts";
import { reportPage } from "./page.ts";

const CASES_SHOWN = 100;

const CASE_COLUMNS: CsvColumns = {
  id: "count",
  class: "text",
  subject: "text",
  day: "text",
  merchantId: "text",
  currency: "text",
  amount: "money",
  summary: "text",
  openedAt: "text",
};

const PAYMENT_COLUMNS: CsvColumns = {
  transactionSn: "text",
  day: "text",
  merchantId: "text",
  userId: "text",
  currency: "text",
  amount: "money",
};

const PAYOUT_COLUMNS: CsvColumns = {
  merchant: "text",
  currency: "text",
  payments: "count",
  sales: "money",
  fee: "money",
  brought: "money",
  amount: "money",
  carried: "money",
};

const COST_COLUMNS: CsvColumns = {
  campaign: "text",
  currency: "text",
  rewardsChecked: "count",
  costOfDay: "money",
  budget: "money",
  granted: "money",
  stranded: "money",
  remaining: "money",
};

export const FILES_REPORT = "files.csv";

export function writeFilesReport(duckdb: DuckDb, path: string, { files }: Run): Promise<void> {
  const columns = {
    source: "text",
    file: "text",
    outcome: "text",
    records: "count",
    cause: "text",
  } as const;
  return writeRowsCsv(duckdb, path, [files], columns);
}

async function folderFor(context: ReconcileContext, run: number): Promise<string> {
  const folder = join(context.reportsFolder, String(run));
  await mkdir(folder, { recursive: true, mode: 0o700 });
  return folder;
}

/** This report is written before the commit, because it needs the matching results in DuckDB. */
export async function writeWaitingReport(context: RunContext): Promise<void> {
  const query = `
    SELECT class, day, merchant AS merchantId, batch, currency, count(*) AS records,
      sum(coalesce(amount, merchant_amount, bank_amount)) AS amount
    FROM results WHERE subject = 'payment' AND (class LIKE 'awaiting%' OR class = 'not_due')
    GROUP BY ALL ORDER BY ALL`;
  const texts = {
    class: "text",
    day: "text",
    merchantId: "text",
    batch: "text",
    currency: "text",
  } as const;
  const file = join(await folderFor(context, context.id), "waiting.csv");
  await writeCsv(context.duckdb, file, query, { ...texts, records: "count", amount: "money" });
}

async function* openCases(db: DeskDatabase): AsyncGenerator<Case[]> {
  for (let after: number | null = 0; after !== null;) {
    const page: CasePage = await listCases(db, { status: "open", after, limit: 20_000 });
    yield page.cases;
    after = page.next;
  }
}

/** Writes the other reports, and returns the names of them all. */
export async function writeReports(context: ReconcileContext, run: Run): Promise<string[]> {
  const { db } = context;
  const folder = await folderFor(context, run.id);
  const payouts = await payoutsOf(db, run.id);
  const actions = await actionsOf(db, run.id);
  const ofKind = (kind: string): object[][] => [actions.filter((action) => action.kind === kind)];
  const tables: Record<string, [RowPages, CsvColumns]> = {
    "cases.csv": [openCases(db), CASE_COLUMNS],
    "payouts.csv": [[payouts], PAYOUT_COLUMNS],
    "reversals.csv": [ofKind("reversal"), { ...PAYMENT_COLUMNS, isAutomatic: "text" }],
    "lost-grants.csv": [
      ofKind("lostGrant"),
      { ...PAYMENT_COLUMNS, campaign: "text", rewardAmount: "money", outcome: "text" },
    ],
    "campaign-costs.csv": [[run.campaigns], COST_COLUMNS],
  };

  await using scratch = await mkdtempDisposable(join(context.scratch, "reports-"));
  using duckdb = await DuckDb.open(scratch.path, context.config.memoryMb);
  for (const [name, [pages, columns]] of Object.entries(tables)) {
    await writeRowsCsv(duckdb, join(folder, name), pages, columns);
  }

  await writeFilesReport(duckdb, join(folder, FILES_REPORT), run);

  const { cases } = await listCases(db, { status: "open", after: 0, limit: CASES_SHOWN });
  const { runs: history } = await listRuns(db, run.id + 1);
  const { currency } = context.config;
  await writeFile(
    join(folder, "report.html"),
    await reportPage({ run, currency, cases, payouts, actions, history }),
  );
  return ["report.html", ...Object.keys(tables), "waiting.csv", FILES_REPORT];
}
