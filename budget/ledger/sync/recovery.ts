// From a Redis that cannot be trusted to one that can, a step at a time.
import { LedgerScripts, type SyncReport } from "../../store/index.ts";
import { SurgegateError } from "../../../contracts/errors.ts";
import { bookStrays } from "../books/outbox.ts";
import { inTransaction } from "../books/transaction.ts";
import type { CampaignRow } from "../database/tables.ts";
import type { OutboxConsumer } from "./outbox-consumer.ts";
import { reload } from "./reload.ts";

/** How long a Redis that looks like a deposed master is left alone. */
const DEPOSED_GRACE_MS = 30_000;

async function refuseUnlessStale(
  consumer: OutboxConsumer,
  row: CampaignRow,
  { verdict }: SyncReport,
): Promise<void> {
  if (verdict === "ahead" && (await consumer.read()).revision !== row.revision) return;
  if (verdict === "ahead") {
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

async function collectStrays(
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
      if (accounts !== undefined) await bookStrays(accounts, page, from, consumer.creditAfterMs);
    });
    after = page.at(-1)?.seq;
  }
}

async function abandon(
  consumer: OutboxConsumer,
  seen: CampaignRow,
  { verdict, replid }: SyncReport,
): Promise<void> {
  const { name: campaign, ports } = consumer;
  if (replid !== seen.replid) {
    // After a planned failover the old master is still up, and can say exactly what it spent.
    await ports
      .withFormerMaster((redis) =>
        consumer.drain(new LedgerScripts(redis, campaign, ports.newLinkId)),
      )
      .catch(() => ports.log.info({ campaign }, "the former master is out of reach"));
  } else if (verdict === "diverged" || verdict === "outdated") {
    // Rolled back in place. The ceiling covers the lost writes, but not those made after.
    await collectStrays(consumer, seen.epoch, "remaining");
  }

  // Abandoning an epoch is safe at any position, but only once.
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
  #deposedSinceMs: number | undefined;

  constructor(consumer: OutboxConsumer) {
    this.#consumer = consumer;
  }

  /** For any verdict but `current`. False if all that it can do is wait. */
  async step(row: CampaignRow, report: SyncReport): Promise<boolean> {
    const consumer = this.#consumer;
    const { verdict } = report;
    if (this.#looksDeposed(row, report)) {
      consumer.ports.redis.reconnect();
      return false;
    }

    if (verdict === "foreign" || verdict === "ahead") {
      await refuseUnlessStale(consumer, row, report);
    } else if (verdict === "fenced" && report.entries.length > 0) {
      await consumer.bookReport(row, report);
    } else if (row.seq === 0 && verdict !== "fenced") {
      // The load wipes the outbox, whose epoch's unseen grants are stranded by now.
      if (verdict === "outdated") await collectStrays(consumer, row.epoch - 1, "stranded");
      await reload(consumer.ports, consumer.scripts, await consumer.booksId(), row);
    } else {
      await abandon(consumer, row, report);
    }
    return true;
  }

  end(): void {
    this.#deposedSinceMs = undefined;
  }

  // A master that missed a failover holds an earlier epoch, whole. If the ledgers on the two sides of
  // a partition each moved the campaign to their own master, every move would strand more.
  #looksDeposed(row: CampaignRow, { verdict, replid, loadedReplid }: SyncReport): boolean {
    const isElsewhere = row.seq > 0 && replid !== row.replid;
    if (verdict !== "outdated" || replid !== loadedReplid || !isElsewhere) {
      this.end();
      return false;
    }
    const nowMs = this.#consumer.ports.nowMs();
    this.#deposedSinceMs ??= nowMs;
    return nowMs - this.#deposedSinceMs < DEPOSED_GRACE_MS;
  }
}
