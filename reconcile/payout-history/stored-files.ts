// Finds a run's payout files. The payouts folder is emptied by whoever collects from it, so a run
// keeps a copy of each beside its reports. Release 0.1.0 kept none, and the sales of its runs are
// listed again from the lake.
import { existsSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { ServiceContext } from "../../service/service.ts";
import { keptCopyOf, payoutReference, writeSales } from "../act/payout-files.ts";
import { payoutFolderOf, type ReconcilePaths } from "../data-folder.ts";
import { type DuckDb, parquet } from "../duckdb.ts";
import { openLake } from "../lake/open.ts";
import type { PayingRun } from "./paying-runs.ts";

export interface FileStores extends Pick<ServiceContext, "loaded" | "secrets" | "log"> {
  paths: ReconcilePaths;
}

export const salesFileName = ({ id, day }: PayingRun): string =>
  `payout-${day}-${payoutReference(id)}.sales.csv`;

export function findPayoutFile(
  { loaded, paths }: FileStores,
  run: number,
  name: string,
): string | undefined {
  const places = [
    keptCopyOf(paths.reports, run, name),
    join(payoutFolderOf(loaded(), paths), name),
  ];
  return places.find((path) => existsSync(path));
}

async function rebuildSalesFile(
  { loaded, secrets, paths }: FileStores,
  duckdb: DuckDb,
  run: PayingRun,
  lineCount: number,
): Promise<string | undefined> {
  const { config, directory } = loaded();
  if (config.reconcile === undefined || run.folder === undefined) return undefined;
  using lake = await openLake(config.reconcile, directory, paths.lake, secrets);
  const results = duckdb.scratchFile("results.parquet");
  if (!(await lake.get(`${run.folder}/results.parquet`, results))) return undefined;
  await duckdb.run(
    `CREATE OR REPLACE VIEW payables AS FROM ${parquet([results])} WHERE payable <> 0`,
  );
  // After a restore a run pays less than its results say, and then they are not its list of sales.
  const { count } = await duckdb.one<{ count: number }>("SELECT count(*) AS count FROM payables");
  if (count !== lineCount) return undefined;

  const file = keptCopyOf(paths.reports, run.id, salesFileName(run));
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeSales(duckdb, `${file}.tmp`, "payables");
  await rename(`${file}.tmp`, file);
  return file;
}

/** The path of a run's list of sales, which has `lineCount` lines. Undefined if it cannot be had. */
export async function findSalesFile(
  stores: FileStores,
  duckdb: DuckDb,
  run: PayingRun,
  lineCount: number,
): Promise<string | undefined> {
  const found = findPayoutFile(stores, run.id, salesFileName(run));
  if (found !== undefined) return found;
  return rebuildSalesFile(stores, duckdb, run, lineCount).catch((err: unknown) => {
    stores.log.warn({ err, run: run.id }, "a run's sales could not be listed from the lake");
    return undefined;
  });
}
