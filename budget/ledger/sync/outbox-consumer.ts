// Reads one campaign's outbox from Redis and books it in SQL. Normal syncs and recovery both use
// it.
import {
  type Committed,
  LedgerScripts,
  type RedisLink,
  type SyncReport,
} from "../../store/index.ts";
import { type Campaign, DEFAULT_HOLD_MS } from "../../../contracts/config/campaigns.ts";
import { invariant } from "../../../contracts/errors.ts";
import type { Logger } from "../../../service/log.ts";
import { readCampaign } from "../books/campaign-accounts.ts";
import { nextCeiling } from "../books/ceiling.ts";
import { bookEntries } from "../books/outbox.ts";
import { booksId } from "../books/books-id.ts";
import { type SqlStore, inTransaction } from "../books/transaction.ts";
import type { CampaignRow } from "../database/tables.ts";
import { awaitsCorrections } from "./redis-updates.ts";

/** Refusals and refunds keep arriving after the ceiling is released, so draining needs a limit. */
const MAX_DRAIN_PAGES = 500;

export interface SyncPorts extends SqlStore {
  redis: RedisLink & { reconnect(): void };
  /** Runs `work` on a connection to the master from before the last failover, if there was one. */
  withFormerMaster(work: (redis: RedisLink) => Promise<void>): Promise<void>;
  newLinkId: () => string;
  log: Pick<Logger, "info" | "warn">;
}

export interface SyncState {
  /** Whether Redis was able to grant rewards at the last sync. */
  isLoaded: boolean;
  /** The number of records that were waiting in the outbox at the last sync. */
  unbooked: number;
  /** The records that this process has booked, and the reloads of Redis that it has started. */
  booked: number;
  reloads: number;
}

export class OutboxConsumer {
  readonly name: string;
  readonly ports: SyncPorts;
  readonly scripts: LedgerScripts;
  readonly state: SyncState = { isLoaded: false, unbooked: 0, booked: 0, reloads: 0 };
  /** Undefined for a campaign that was removed from the config before this process started. */
  rules: Campaign | undefined;
  #booksId: string | undefined;

  constructor(name: string, ports: SyncPorts) {
    this.name = name;
    this.ports = ports;
    this.scripts = new LedgerScripts(ports.redis, name, ports.newLinkId);
  }

  get creditAfterMs(): number {
    return this.rules?.creditAfterMs ?? DEFAULT_HOLD_MS;
  }

  async booksId(): Promise<string> {
    return (this.#booksId ??= await booksId(this.ports.db));
  }

  async readRow(): Promise<CampaignRow> {
    const row = await readCampaign(this.ports.db, this.name);
    invariant(row !== undefined, "a campaign is never deleted");
    return row;
  }

  async sync(row: CampaignRow, scripts = this.scripts): Promise<SyncReport> {
    const retryWindowMs = this.rules?.retryWindowMs ?? Number.MAX_SAFE_INTEGER;
    return scripts.sync(await this.#committed(row), this.ports.nowMs(), retryWindowMs);
  }

  /**
   * Books the report's entries, unless another ledger has booked them since `row` was read. With
   * `maxUnbooked`, the same transaction raises the ceiling.
   */
  async bookReport(row: CampaignRow, report: SyncReport, maxUnbooked?: number): Promise<void> {
    const entries = await inTransaction(this.ports, async (transaction) => {
      const accounts = await transaction.campaign(this.name);
      if (accounts?.row.epoch !== row.epoch || accounts.row.seq !== row.seq) return [];
      accounts.row.replid = report.loadedReplid;
      await bookEntries(accounts, report.entries, this.creditAfterMs);
      if (maxUnbooked !== undefined && !(await awaitsCorrections(accounts))) {
        accounts.row.ceiling = nextCeiling(accounts.row, maxUnbooked, report.waitingReward);
      }
      return report.entries;
    });
    for (const { records } of entries) this.state.booked += records.length;
  }

  /** Takes back the unspent part of the ceiling, and books everything in the outbox. */
  async drain(scripts = this.scripts): Promise<void> {
    await scripts.releaseCeiling(await this.#committed(await this.readRow()));
    for (let page = 0; page < MAX_DRAIN_PAGES; page++) {
      const row = await this.readRow();
      const report = await this.sync(row, scripts);
      if (report.entries.length > 0) await this.bookReport(row, report);
      else if (report.verdict !== "ahead") return;
    }
  }

  async #committed(row: CampaignRow): Promise<Committed> {
    const { epoch, seq, mark: bookedLinkId, revision, budget, stranded, ceiling } = row;
    const position = { books: await this.booksId(), epoch, seq, bookedLinkId };
    const money = {
      currency: row.currency,
      budget,
      stranded,
      ceiling,
      base: row.granted - row.net,
    };
    return { ...position, revision, ...money, largestReward: row.largest_reward };
  }
}
