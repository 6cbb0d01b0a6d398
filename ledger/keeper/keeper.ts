// Keeps one campaign's Redis and SQL in step. It has no timer: whoever owns it calls `turn`.
import {
  type Committed,
  LedgerScripts,
  PAGE_RECORDS,
  type RedisLink,
  type SyncReport,
} from "../../budget-sidecar/redis/index.ts";
import type { Campaign } from "../../contracts/config/campaigns.ts";
import { invariant, SurgegateError } from "../../contracts/errors.ts";
import type { Logger } from "../../service/log.ts";
import { type CampaignBook, readCampaign } from "../books/campaign-book.ts";
import { nextCeiling } from "../books/ceiling.ts";
import { bookEntries, bookStrays } from "../books/outbox.ts";
import { booksId } from "../books/queries.ts";
import { type Store, write } from "../books/writing.ts";
import type { CampaignRow } from "../database/tables.ts";
import { reload } from "./reload.ts";
import { awaitsCorrections, forgetOldCounters, sendCorrections } from "./upkeep.ts";

/** How long a Redis that looks like a deposed master is left alone. */
const DEPOSED_GRACE_MS = 30_000;
const FORGET_EVERY_MS = 60_000;
/** A sealed outbox still takes refusals and refunds, so draining it needs an end. */
const MAX_DRAIN_PAGES = 500;

export interface KeeperPorts extends Store {
  redis: RedisLink & { reconnect(): void };
  /** Lends a link to the server that `redis` led to before its present one, if there was one. */
  withFormerMaster(work: (redis: RedisLink) => Promise<void>): Promise<void>;
  newMark: () => string;
  log: Pick<Logger, "info" | "warn">;
}

/** `urgent`: call again at once. `busy`: soon, when a batch has gathered. */
export type Pace = "urgent" | "busy" | "idle";

export interface KeeperState {
  /** Whether Redis could grant at the last turn, and how many records it was ahead. */
  isLoaded: boolean;
  unbooked: number;
  /** Running totals of this keeper's own work. */
  booked: number;
  reloads: number;
}

export class Keeper {
  readonly state: KeeperState = { isLoaded: false, unbooked: 0, booked: 0, reloads: 0 };
  readonly #name: string;
  readonly #ports: KeeperPorts;
  readonly #scripts: LedgerScripts;
  #books = "";
  #rules: Campaign | undefined;
  #deposedSinceMs: number | undefined;
  #forgetAtMs = 0;

  constructor(name: string, ports: KeeperPorts) {
    this.#name = name;
    this.#ports = ports;
    this.#scripts = new LedgerScripts(ports.redis, name, ports.newMark);
  }

  /** One exchange with Redis, and what it calls for. After a rejection, just call it again. */
  async turn(rules: Campaign): Promise<Pace> {
    try {
      await this.#adopt(rules);
      const row = await this.#read();
      const report = await this.#sync(this.#scripts, row);
      this.state.isLoaded = report.verdict === "current" && row.seq > 0;
      this.state.unbooked = report.unbooked;
      if (report.verdict !== "outdated") this.#deposedSinceMs = undefined;
      if (report.verdict === "current") return await this.#keepUp(row, report, rules);
      return await this.#recover(row, report);
    } catch (error) {
      this.state.isLoaded = false;
      throw error;
    }
  }

  /** Takes back the unspent ceiling and books the rest, so that Redis can stop with nothing stranded. */
  async retire(): Promise<void> {
    this.#books ||= await booksId(this.#ports.db);
    const row = await readCampaign(this.#ports.db, this.#name);
    if (row !== undefined && row.seq > 0) await this.#drain(this.#scripts);
  }

  // The budget is written when this process's config changes, and not whenever SQL differs from it.
  // Two ledgers in the middle of a rollout would otherwise undo each other.
  async #adopt(rules: Campaign): Promise<void> {
    this.#books ||= await booksId(this.#ports.db);
    const { budget, currency } = rules;
    if (this.#rules?.budget !== budget || this.#rules.currency !== currency) {
      await write(this.#ports, async (writing) => {
        (await writing.openCampaign(this.#name, currency)).setBudget(budget);
      });
      this.#ports.log.info({ campaign: this.#name, budget }, "budget in force");
    }
    this.#rules = rules;
  }

  async #read(): Promise<CampaignRow> {
    const row = await readCampaign(this.#ports.db, this.#name);
    invariant(row !== undefined, "a campaign is never deleted");
    return row;
  }

  #committed(row: CampaignRow): Committed {
    const { epoch, seq, mark, revision, budget, stranded, ceiling } = row;
    const base = row.granted - row.net;
    return {
      books: this.#books,
      epoch,
      seq,
      bookedMark: mark,
      revision,
      budget,
      stranded,
      base,
      ceiling,
    };
  }

  #sync(scripts: LedgerScripts, row: CampaignRow): Promise<SyncReport> {
    const retryWindowMs = this.#rules?.retryWindowMs ?? Number.MAX_SAFE_INTEGER;
    return scripts.sync(this.#committed(row), this.#ports.nowMs(), retryWindowMs);
  }

  /** Changes the campaign, unless another ledger has moved it on from `row`. */
  #change<Result>(
    row: CampaignRow,
    work: (book: CampaignBook) => Promise<Result>,
  ): Promise<Result | undefined> {
    return write(this.#ports, async (writing) => {
      const book = await writing.campaign(this.#name);
      return book?.row.epoch === row.epoch && book.row.seq === row.seq ? work(book) : undefined;
    });
  }

  async #book(row: CampaignRow, report: SyncReport, maxUnbooked?: number): Promise<void> {
    const isBooked = await this.#change(row, async (book) => {
      book.row.replid = report.loadedReplid;
      await bookEntries(book, report.entries, this.#rules?.creditAfterMs ?? 0);
      if (maxUnbooked !== undefined && !(await awaitsCorrections(book))) {
        book.row.ceiling = nextCeiling(book.row, maxUnbooked, report.wanted);
      }
      return true;
    });
    if (isBooked) for (const { records } of report.entries) this.state.booked += records.length;
  }

  async #keepUp(row: CampaignRow, report: SyncReport, { maxUnbooked }: Campaign): Promise<Pace> {
    const { entries, wanted } = report;
    const canRise = nextCeiling(row, maxUnbooked, wanted) > row.ceiling;
    if (entries.length > 0 || canRise) await this.#book(row, report, maxUnbooked);
    const isCorrecting = await sendCorrections(this.#ports, this.#scripts, this.#books, row);
    if (this.#ports.nowMs() >= this.#forgetAtMs) {
      const hasMore = await forgetOldCounters(this.#ports, this.#scripts, this.#name);
      if (!hasMore) this.#forgetAtMs = this.#ports.nowMs() + FORGET_EVERY_MS;
    }

    if (entries.length === 0 && !canRise) return isCorrecting ? "busy" : "idle";
    const last = entries.at(-1) ?? row;
    const isBehind = last.seq - row.seq > PAGE_RECORDS / 2;
    const isNearCeiling = row.ceiling - last.spent < maxUnbooked / 2;
    return wanted > 0 || isBehind || isNearCeiling ? "urgent" : "busy";
  }

  async #recover(row: CampaignRow, report: SyncReport): Promise<Pace> {
    const { verdict } = report;
    if (verdict === "foreign" || verdict === "ahead") return this.#refuseUnlessStale(row, verdict);
    if (verdict === "fenced" && report.entries.length > 0) {
      await this.#book(row, report);
    } else if (row.seq === 0 && verdict !== "fenced") {
      // The load wipes the outbox, whose epoch's unseen grants are stranded by now.
      if (verdict === "outdated") await this.#bookStrays("stranded");
      await reload(this.#ports, this.#scripts, this.#books, row);
    } else if (this.#looksDeposed(row, report)) {
      this.#ports.redis.reconnect();
      return "idle";
    } else {
      await this.#abandon(row, report);
    }
    return "urgent";
  }

  async #refuseUnlessStale(row: CampaignRow, verdict: "foreign" | "ahead"): Promise<Pace> {
    if (verdict === "ahead" && (await this.#read()).revision !== row.revision) return "urgent";
    const why =
      verdict === "foreign" ? "was loaded from another database" : "is newer than the database";
    throw new SurgegateError(
      "database_behind",
      `Redis's copy of ${this.#name} ${why}, which may not know all that was spent. Point the ledger ` +
        `at the right database. Or lower the budget by what this one lacks, then delete the key ` +
        `campaign:state:{${this.#name}} in Redis.`,
    );
  }

  // A master that missed a failover holds an earlier epoch, whole. If the ledgers on the two sides of
  // a partition each moved the campaign to their own master, every move would strand more.
  #looksDeposed(row: CampaignRow, { verdict, replid, loadedReplid }: SyncReport): boolean {
    if (verdict !== "outdated" || replid !== loadedReplid || replid === row.replid) return false;
    this.#deposedSinceMs ??= this.#ports.nowMs();
    return this.#ports.nowMs() - this.#deposedSinceMs < DEPOSED_GRACE_MS;
  }

  async #abandon(seen: CampaignRow, { verdict, replid }: SyncReport): Promise<void> {
    const { newMark, log } = this.#ports;
    if (replid !== seen.replid) {
      // After a planned failover the old master is still up, and can say exactly what it spent.
      await this.#ports
        .withFormerMaster((redis) => this.#drain(new LedgerScripts(redis, this.#name, newMark)))
        .catch(() => log.info({ campaign: this.#name }, "the former master is out of reach"));
    } else if (verdict === "diverged" || verdict === "outdated") {
      // Rolled back in place. The ceiling covers the lost writes, but not those made after.
      await this.#bookStrays("remaining");
    }

    // Abandoning an epoch is safe at any position, but only once.
    const stranded = await write(this.#ports, async (writing) => {
      const book = await writing.campaign(this.#name);
      const isSame = book?.row.epoch === seen.epoch && book.row.replid === seen.replid;
      return isSame ? book.abandonEpoch(verdict) : undefined;
    });
    if (stranded === undefined) return;
    this.state.reloads++;
    const facts = { campaign: this.#name, cause: verdict, stranded, epoch: seen.epoch + 1 };
    if (stranded === 0) log.info(facts, "reloading Redis");
    else
      log.warn(facts, "Redis may have lost writes: money is stranded, and Redis is being reloaded");
  }

  async #bookStrays(from: "stranded" | "remaining"): Promise<void> {
    for (let entries = await this.#scripts.strays(0); entries.length > 0;) {
      const page = entries;
      await write(this.#ports, async (writing) => {
        const book = await writing.campaign(this.#name);
        if (book !== undefined) await bookStrays(book, page, from, this.#rules?.creditAfterMs ?? 0);
      });
      entries = await this.#scripts.strays(page.at(-1)?.seq ?? 0);
    }
  }

  async #drain(scripts: LedgerScripts): Promise<void> {
    await scripts.seal(this.#committed(await this.#read()));
    for (let page = 0; page < MAX_DRAIN_PAGES; page++) {
      const row = await this.#read();
      const report = await this.#sync(scripts, row);
      if (report.entries.length > 0) await this.#book(row, report);
      else if (report.verdict !== "ahead") return;
    }
  }
}
