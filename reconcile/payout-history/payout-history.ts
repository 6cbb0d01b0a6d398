// Answers "what was this merchant paid, and why?" and "which payout holds this payment?". The totals
// come from the desk, and the sales from the list that each run published.
import { existsSync } from "node:fs";
import { mkdir, mkdtempDisposable, rename } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { SurgegateError } from "../../contracts/errors.ts";
import type {
  LineQuery,
  LineSearch,
  PayoutDetail,
  PayoutDetailQuery,
  PayoutPage,
  PayoutQuery,
} from "../../contracts/messages/payouts.ts";
import type { Run } from "../../contracts/messages/reconcile.ts";
import { SerialQueue } from "../../service/serial-queue.ts";
import type { DeskDatabase } from "../desk/database.ts";
import { DuckDb } from "../duckdb.ts";
import { FILES_REPORT, writeFilesReport } from "../report/reports.ts";
import { breakdownOf, searchLines } from "./lines.ts";
import { type PayingRun, payingRuns, payoutFilesOf } from "./paying-runs.ts";
import { lineCount, listPayouts, readPayout } from "./payouts.ts";
import { type FileStores, findPayoutFile, findSalesFile, salesFileName } from "./stored-files.ts";

/** Less than a run's, because a run may be under way in the same process. */
const MEMORY_MB = 256;
const MATCHES_SHOWN = 100;
/** After this long a search answers with what it has, and says where to go on. */
const SEARCH_MS = 4000;

const NOTHING = { count: 0, sum: 0 };

export class PayoutHistory {
  readonly #db: DeskDatabase;
  readonly #stores: FileStores;
  readonly #reads = new SerialQueue();

  constructor(db: DeskDatabase, stores: FileStores) {
    this.#db = db;
    this.#stores = stores;
  }

  /** Files are read for one request at a time, which bounds the memory that requests can take. */
  #withDuckDb<Result>(read: (duckdb: DuckDb) => Promise<Result>): Promise<Result> {
    return this.#reads.add(async () => {
      await using scratch = await mkdtempDisposable(join(tmpdir(), "surgegate-payouts-"));
      using duckdb = await DuckDb.open(scratch.path, MEMORY_MB);
      return await read(duckdb);
    });
  }

  async #run(id: number): Promise<PayingRun | undefined> {
    return (await payingRuns(this.#db)).find((run) => run.id === id);
  }

  async #salesFile(duckdb: DuckDb, run: PayingRun): Promise<string | undefined> {
    return findSalesFile(this.#stores, duckdb, run, await lineCount(this.#db, run.id));
  }

  list(query: PayoutQuery): Promise<PayoutPage> {
    return listPayouts(this.#db, query);
  }

  async explain(id: number, query: PayoutDetailQuery): Promise<PayoutDetail> {
    const db = this.#db;
    const payout = await readPayout(db, id, query);
    const run = await this.#run(id);
    const breakdown =
      payout.payments === 0
        ? { sales: NOTHING, refunds: NOTHING, lines: [], total: 0 }
        : await this.#withDuckDb(async (duckdb) => {
            const path = run && (await this.#salesFile(duckdb, run));
            return path === undefined ? null : breakdownOf({ db, duckdb, run: id, path }, query);
          });
    const files = run === undefined ? [] : await payoutFilesOf(db, id);
    return { ...payout, day: run?.day ?? null, files, breakdown };
  }

  async findLines({ search, before = Infinity }: LineQuery): Promise<LineSearch> {
    const db = this.#db;
    const runs = (await payingRuns(db)).filter(({ id }) => id < before);
    const found: LineSearch = { lines: [], hasMoreMatches: false, unsearchedRuns: [], next: null };
    return this.#withDuckDb(async (duckdb) => {
      const deadlineMs = performance.now() + SEARCH_MS;
      for (const run of runs) {
        if (found.lines.length >= MATCHES_SHOWN || performance.now() > deadlineMs) {
          return { ...found, next: run.id + 1 };
        }
        if ((await lineCount(db, run.id)) === 0) continue;
        const path = await this.#salesFile(duckdb, run);
        if (path === undefined) {
          found.unsearchedRuns.push(run.id);
          continue;
        }
        const lines = await searchLines(
          { db, duckdb, run: run.id, path },
          search,
          MATCHES_SHOWN + 1,
        );
        found.hasMoreMatches ||= lines.length > MATCHES_SHOWN;
        found.lines.push(
          ...lines.slice(0, MATCHES_SHOWN).map((it) => ({ ...it, runDay: run.day })),
        );
      }
      return found;
    });
  }

  /** Returns the path of one of the payout files that a run has published. */
  async payoutFile(id: number, name: string): Promise<string> {
    const run = await this.#run(id);
    if (run === undefined || !(await payoutFilesOf(this.#db, id)).includes(name)) {
      throw new SurgegateError("unknown_payout_file", `run ${id} has published no such file`);
    }
    const path =
      name === salesFileName(run)
        ? await this.#withDuckDb((duckdb) => this.#salesFile(duckdb, run))
        : findPayoutFile(this.#stores, id, name);
    if (path !== undefined) return path;
    const message = `${name} has been taken from the payouts folder, and run ${id} has no copy of it. The run's payouts.csv has what each merchant was paid`;
    throw new SurgegateError("payout_file_gone", message);
  }

  /** Returns the path of a report. Release 0.1.0 wrote no list of files, so that is written now. */
  async reportFile(run: Run, name: string): Promise<string> {
    const path = join(this.#stores.paths.reports, String(run.id), name);
    if (name === FILES_REPORT && !existsSync(path)) {
      await this.#withDuckDb(async (duckdb) => {
        await mkdir(dirname(path), { recursive: true, mode: 0o700 });
        await writeFilesReport(duckdb, `${path}.tmp`, run);
        await rename(`${path}.tmp`, path);
      });
    }
    if ([...run.reports, FILES_REPORT].includes(name) && existsSync(path)) return path;
    throw new SurgegateError("unknown_report", `run ${run.id} has no such report`);
  }
}
