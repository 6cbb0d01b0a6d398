// Recovers from a Redis that may have lost writes, one step for each sync. The steps are: book what
// is left in its outbox, strand the rest of its ceiling, and load a new epoch from SQL.
import { LedgerScripts, type SyncReport } from "../../store/index.ts";
import { SurgegateError } from "../../../contracts/errors.ts";
import { bookEntriesFromOldEpochs } from "../books/outbox.ts";
import { inTransaction } from "../books/transaction.ts";
import type { CampaignRow } from "../database/tables.ts";
import type { OutboxConsumer } from "./outbox-consumer.ts";
import { reload } from "./reload.ts";

/** How long the ledger waits before it reloads a Redis that looks like a former master. */
const FORMER_MASTER_GRACE_MS = 30_000;

async function throwIfBooksDoNotMatch(
  consumer: OutboxConsumer,
  row: CampaignRow,
  { verdict }: SyncReport,
): Promise<void> {
  if (verdict === "ahead") {
    // Redis is rightly ahead of `row` if another ledger has booked more since it was read.
    if ((await consumer.readRow()).revision !== row.revision) return;
    const message = `Redis's copy of ${row.name} is newer than the database, which must have been restored`;
    throw new SurgegateError("database_behind", message);
  }
  throw new SurgegateError(
    "foreign_redis",
    `Redis's copy of ${row.name} was loaded from another database, so this one may not know all that ` +
      "was spent. Point the ledger at the right database. If that is lost, run " +
      `"surgegate gap declare", and then delete the key campaign:state:{${row.name}} in Redis.`,
  );
}

async function bookOldOutbox(
  consumer: OutboxConsumer,
  latestEpoch: number,
  from: "stranded" | "remaining",
): Promise<void> {
  for (let after: number | undefined = 0; after !== undefined;) {
    const page = await consumer.scripts.entriesFromOldEpochs(
      await consumer.booksId(),
      latestEpoch,
      after,
    );
    await inTransaction(consumer.ports, async (transaction) => {
      const accounts = await transaction.campaign(consumer.name);
      if (accounts !== undefined)
        await bookEntriesFromOldEpochs(accounts, page, from, consumer.creditAfterMs);
    });
    after = page.at(-1)?.seq;
  }
}

async function abandonEpoch(
  consumer: OutboxConsumer,
  seen: CampaignRow,
  { verdict, replid }: SyncReport,
): Promise<void> {
  const { name: campaign, ports } = consumer;
  if (replid !== seen.replid) {
    // After a planned failover the former master is still up, so booking its outbox strands
    // nothing.
    await ports
      .withFormerMaster((redis) =>
        consumer.drain(new LedgerScripts(redis, campaign, ports.newLinkId)),
      )
      .catch(() => ports.log.info({ campaign }, "the former master is unreachable"));
  } else if (verdict === "diverged" || verdict === "outdated") {
    // This server was rolled back to older data. Stranding the ceiling covers the writes that it
    // lost, but not the grants that it made afterwards, so those are booked first.
    await bookOldOutbox(consumer, seen.epoch, "remaining");
  }

  // The check stops a second ledger from abandoning the epoch that has replaced this one.
  const stranded = await inTransaction(ports, async (transaction) => {
    const accounts = await transaction.campaign(campaign);
    const isSame = accounts?.row.epoch === seen.epoch && accounts.row.replid === seen.replid;
    return isSame ? accounts.abandonEpoch(verdict) : undefined;
  });
  if (stranded === undefined) return;
  consumer.state.reloads++;
  const facts = { campaign, cause: verdict, stranded, epoch: seen.epoch + 1 };
  if (stranded === 0) ports.log.info(facts, "reloading Redis");
  else ports.log.warn(facts, "Redis may have lost writes: stranding money, and reloading it");
}

export class Recovery {
  readonly #consumer: OutboxConsumer;
  #formerMasterSinceMs: number | undefined;

  constructor(consumer: OutboxConsumer) {
    this.#consumer = consumer;
  }

  /** Takes one step for any verdict but `current`. Returns false if it can only wait. */
  async step(row: CampaignRow, report: SyncReport): Promise<boolean> {
    const consumer = this.#consumer;
    const { verdict } = report;
    if (this.#shouldWaitForNewMaster(row, report)) {
      consumer.ports.redis.reconnect();
      return false;
    }

    if (verdict === "foreign" || verdict === "ahead") {
      await throwIfBooksDoNotMatch(consumer, row, report);
    } else if (verdict === "fenced" && report.entries.length > 0) {
      await consumer.bookReport(row, report);
    } else if (row.seq === 0 && verdict !== "fenced") {
      // The reload deletes the outbox, so its grants are first paid from the money stranded for
      // them.
      if (verdict === "outdated") await bookOldOutbox(consumer, row.epoch - 1, "stranded");
      await reload(consumer.ports, consumer.scripts, await consumer.booksId(), row);
    } else {
      await abandonEpoch(consumer, row, report);
    }
    return true;
  }

  resetGracePeriod(): void {
    this.#formerMasterSinceMs = undefined;
  }

  // A former master that has not heard of the failover still holds an intact earlier epoch. If the
  // ledgers on both sides of a partition each reloaded their own master, every reload would strand
  // more money, so the ledger reconnects and waits instead.
  #shouldWaitForNewMaster(
    row: CampaignRow,
    { verdict, replid, loadedReplid }: SyncReport,
  ): boolean {
    const isAnotherServer = row.seq > 0 && replid !== row.replid;
    if (verdict !== "outdated" || replid !== loadedReplid || !isAnotherServer) {
      this.resetGracePeriod();
      return false;
    }
    const nowMs = this.#consumer.ports.nowMs();
    this.#formerMasterSinceMs ??= nowMs;
    return nowMs - this.#formerMasterSinceMs < FORMER_MASTER_GRACE_MS;
  }
}
