// Reads every source's new files. A file that is refused counts as missing, and the rest go on.
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { rm, stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import type { Source, SourceOf } from "../../contracts/config/reconcile-sources.ts";
import type { FileOutcome } from "../../contracts/messages/reconcile.ts";
import { addDays, type Day, daysFrom, earliest, latest, startOf } from "../days.ts";
import { firstRun } from "../desk/runs.ts";
import type { UnreadFile } from "../match/lookup-tables.ts";
import {
  checkControl,
  checkControlFits,
  type Control,
  CONTROL_SUFFIX,
  readControl,
} from "../read/control-file.ts";
import { extentOf } from "../read/coverage.ts";
import { findFiles, type FoundFile } from "../read/find-files.ts";
import { dumpQuery } from "../read/mapped/query/dump.ts";
import { checkBatchAccounts } from "../read/processors/batch-accounts.ts";
import { readSourceFile, unpackFor } from "../read/read-file.ts";
import { asReadError, type ReadError, withLocation } from "../read/read-error.ts";
import type { ReadFile } from "../read/rows.ts";
import type { RunContext } from "./context.ts";
import { filesWhere, type StoredFile } from "../desk/files.ts";

export interface FreshFile extends StoredFile {
  /** The path of the Parquet file with its rows, in the scratch folder. */
  rows: string;
}

export interface Refused extends UnreadFile {
  name: string;
  cause: string;
}

export interface Ingested {
  outcomes: FileOutcome[];
  fresh: FreshFile[];
  refused: Refused[];
  /** The size and change time of each file that was read, so that later runs need not open it. */
  stamps: { source: string; name: string; stamp: string }[];
}

async function sizeAndChangeTime(path: string): Promise<string> {
  const files = await Promise.all([stat(path), stat(path + CONTROL_SUFFIX).catch(() => undefined)]);
  return files.map((file) => `${file?.size}@${file?.ctimeMs}`).join(" ");
}

/**
 * Hashes a file together with the day and merchant that it is sent for. Empty journals for two days
 * have the same bytes, and the second must not be skipped as a resent copy.
 */
async function digestOf({ path, day, merchant }: FoundFile, claims: unknown): Promise<string> {
  const hash = createHash("sha256").update(JSON.stringify([day, merchant, claims]));
  await pipeline(createReadStream(path, { highWaterMark: 1 << 20 }), hash);
  return hash.digest("hex");
}

class Ingestion {
  readonly result: Ingested = { outcomes: [], fresh: [], refused: [], stamps: [] };
  readonly #context: RunContext;
  readonly #digests = new Set<string>();
  #lastFileNo: number;
  #storedFiles: StoredFile[] | undefined;

  constructor(context: RunContext, lastFileNo: number) {
    this.#context = context;
    this.#lastFileNo = lastFileNo;
  }

  async readFiles(source: string, settings: Exclude<Source, SourceOf<"sql">>): Promise<void> {
    const { db, day, loaded } = this.#context;
    for (const found of await findFiles(settings.files, loaded.directory)) {
      // When missed days are caught up, a later day's file is left for that day's run. The
      // platform's files are all read at once, because they may show that a sale has been refunded
      // since.
      const isForLaterRun = found.day !== undefined && found.day > addDays(day, 1);
      if (isForLaterRun && settings.side !== "platform") continue;
      await this.#attempt(source, found, async () => {
        const stamp = { source, name: found.name, stamp: await sizeAndChangeTime(found.path) };
        const unchanged = await db
          .selectFrom("stamps")
          .select("name")
          .where((eb) => eb.and(stamp))
          .executeTakeFirst();
        if (unchanged !== undefined) return;
        const refusedBefore = this.result.refused.length;
        await this.#readUnpacked(source, settings, found);
        if (this.result.refused.length === refusedBefore) this.result.stamps.push(stamp);
      });
    }
  }

  /** Each file of an archive, and each sheet of a workbook, is read or refused on its own. */
  async #readUnpacked(source: string, settings: Source, found: FoundFile): Promise<void> {
    const control = await readControl(found.path);
    const folder = this.#context.duckdb.scratchFile("unpacked");
    try {
      const files = await unpackFor(settings, found.path, folder);
      checkControlFits(files.length, control);
      const isOnlyOne = found.isOnlyOne && files.length === 1;
      for (const file of files) {
        const plain = { ...found, path: file.path, name: found.name + file.suffix, isOnlyOne };
        await this.#attempt(source, plain, () => this.#read(source, file.source, plain, control));
      }
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  /**
   * Queries every day since the last one that was fetched in full, so that a failed query is made
   * up for. The window ends now, so that no sale is reversed without its latest refunds being
   * known.
   */
  async readQuery(source: string, settings: SourceOf<"sql">): Promise<void> {
    const { db, day, duckdb, config, secrets, nowMs, signal } = this.#context;
    const earlier = await filesWhere(db, "source", "=", source);
    const answered = latest(earlier.flatMap((file) => file.coverage.days));
    const unanswered = answered === undefined ? (await firstRun(db))?.day : addDays(answered, 1);
    const first = earliest([day, unanswered ?? day]) ?? day;
    const endMs = startOf(addDays(day, 1), config.timeZone);
    const days = daysFrom(first, nowMs() >= endMs ? day : addDays(day, -1));
    const found = {
      path: duckdb.scratchFile("query.csv"),
      name: `query ${source}`,
      isOnlyOne: false,
    };

    await this.#attempt(source, found, async () => {
      const fromMs = startOf(first, config.timeZone);
      const toMs = Math.max(endMs, nowMs());
      this.#context.onProgress(`querying ${source}`);
      await dumpQuery(
        settings,
        { secrets, fromMs, toMs, timeZone: settings.timeZone ?? config.timeZone, signal },
        found.path,
      );
      await this.#read(
        source,
        settings,
        { ...found, name: `query ${source} for ${day}` },
        undefined,
        days,
      );
      await rm(found.path);
    });
  }

  /** Checks a report's batches against those of every earlier report, from any source. */
  async #checkBatchNames({ batchAccounts = [] }: ReadFile): Promise<ReadError[]> {
    if (batchAccounts.length === 0) return [];
    this.#storedFiles ??= await filesWhere(this.#context.db, "source", "<>", "");
    const files = [...this.#storedFiles, ...this.result.fresh];
    return checkBatchAccounts(
      batchAccounts,
      files.flatMap((file) => file.coverage.batchAccounts ?? []),
    );
  }

  async #attempt(source: string, found: FoundFile, read: () => Promise<void>): Promise<void> {
    this.#context.signal?.throwIfAborted();
    try {
      await read();
    } catch (error) {
      this.#context.signal?.throwIfAborted();
      const { name, day, merchant } = found;
      const cause = withLocation(name, asReadError(error, found.path));
      this.result.refused.push({ source, name, day, merchant, cause });
      this.result.outcomes.push({ source, file: name, outcome: "refused", records: 0, cause });
    }
  }

  async #read(
    source: string,
    settings: Source,
    found: FoundFile,
    control?: Control,
    queriedDays?: Day[],
  ): Promise<void> {
    const { db, duckdb, config, day, id: run } = this.#context;
    const { name, merchant } = found;
    const digest = await digestOf(found, control ?? queriedDays);
    const known = await db
      .selectFrom("files")
      .select("no")
      .where((eb) => eb.and({ source, digest }))
      .executeTakeFirst();
    if (known !== undefined || this.#digests.has(source + digest)) {
      this.result.outcomes.push({ source, file: name, outcome: "resent", records: 0 });
      return;
    }

    this.#context.onProgress(`reading ${name}`);
    const no = this.#lastFileNo + 1;
    const { timeZone, currency } = config;
    const origin = { source, fileNo: no, timeZone, currency, near: found.day ?? day, merchant };
    const read = await readSourceFile(duckdb, found.path, settings, origin);
    const [failure] = [
      ...read.failures,
      ...checkControl(read, control),
      ...(await this.#checkBatchNames(read)),
    ];
    if (failure !== undefined) throw failure;
    const extent = await extentOf(duckdb, read, settings, { found, control, queriedDays });
    const { firstDay, lastDay, ...coverage } = extent;

    this.#lastFileNo = no;
    this.#digests.add(source + digest);
    const { rows, statements, records } = read;
    this.result.fresh.push({
      no,
      run,
      source,
      name,
      digest,
      firstDay,
      lastDay,
      coverage,
      statements,
      rows,
    });
    this.result.outcomes.push({ source, file: name, outcome: "read", records });
  }
}

export async function ingest(context: RunContext): Promise<Ingested> {
  const { db } = context;
  const last = await db.selectFrom("files").select(db.fn.max("no").as("no")).executeTakeFirst();
  const ingestion = new Ingestion(context, last?.no ?? 0);
  for (const [source, settings] of Object.entries(context.config.sources)) {
    if (settings.format === "sql") await ingestion.readQuery(source, settings);
    else await ingestion.readFiles(source, settings);
  }
  return ingestion.result;
}
