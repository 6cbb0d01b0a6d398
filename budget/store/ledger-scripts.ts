// Typed wrappers of the scripts that the ledger runs.
import type { CounterChanges } from "../rules/counters.ts";
import { keysOf, type RedisLink, type ScriptName, scriptNamed } from "./scripts.ts";

export type SyncVerdict =
  /** Redis has every write, and its outbox continues from the ledger's position. */
  | "current"
  /** The outbox continues from the ledger's position, but Redis may have lost later writes. */
  | "fenced"
  /** Redis holds the ledger's epoch, but its outbox does not continue what was booked. */
  | "diverged"
  /** Redis holds an earlier epoch. */
  | "outdated"
  /** Redis has no state for the campaign. */
  | "missing"
  /** A load of this epoch has begun and not ended. */
  | "loading"
  /** Redis knows of bookings that the caller does not: another ledger's, or ones that SQL lost. */
  | "ahead"
  /** Another database loaded the campaign into this Redis. */
  | "foreign";

export interface OutboxEntry {
  seq: number;
  linkId: string;
  kind: "loaded" | "grants" | "refund" | "correction" | "ceiling_released" | "status";
  /** This field and the next four are the campaign's state after the entry. */
  spent: number;
  net: number;
  corrected: number;
  paused: number;
  closedAt: number;
  records: [transactionSn: string, record: string][];
  counters: [name: string, value: string][];
}

export interface SyncReport {
  verdict: SyncVerdict;
  /** The server's replication id, and the one under which its keys were loaded. */
  replid: string;
  loadedReplid: string;
  /** The largest reward that waits at the ceiling. */
  waitingReward: number;
  /** How many records are in the outbox. `entries` is the first page of them. */
  unbooked: number;
  entries: OutboxEntry[];
  /** Present while Redis lacks the ids of some answers that only SQL has. */
  backfill: Backfill | undefined;
}

/** Redis's request for the campaign's ids that sort after `after`. */
export interface Backfill {
  /** Names the set of forgotten ids that is being built. */
  setId: string;
  after: string;
}

export interface Epoch {
  books: string;
  epoch: number;
}

/** What SQL has committed. It must all come from one read of one row. */
export interface Committed extends Epoch {
  seq: number;
  bookedLinkId: string;
  revision: number;
  currency: string;
  budget: number;
  stranded: number;
  /** The amount granted outside this epoch's outbox, net of refunds. */
  base: number;
  ceiling: number;
  largestReward: number;
}

interface NewEpoch extends Epoch {
  currency: string;
  budget: number;
  paused: number;
  closedAt: number;
  nowMs: number;
}

interface LoadPart {
  counters: string[];
  records: string[];
  last?: { hasForgotten: number; counters: number; answers: number };
}

interface Correction {
  number: number;
  transactionSn: string;
  record: string;
  counters: CounterChanges;
}

export interface Inspection {
  /** The state's fields under their stored names (see `lua/shared/state.lua`). Empty when the campaign is not in Redis. */
  state: Record<string, string>;
  isIntact: boolean;
  shownBudget: string | null;
  records: (string | null)[];
  counters: (string | null)[];
}

/** A campaign's figures in a Redis that has been stopped from deciding, after a restore of the books. */
export interface FrozenState {
  /** Whether it had lost no write when it was frozen. */
  wasIntact: boolean;
  epoch: number;
  seq: number;
  booked: number;
  currency: string;
  budget: number;
  granted: number;
  stranded: number;
  unspentCeiling: number;
  /** Whether the campaign has any answer, from this epoch or an earlier one, that Redis lacks. */
  hasDroppedAnswers: boolean;
  /** Redis still has every answer that was written after this outbox position in this epoch. */
  droppedSeq: number;
  paused: number;
  closedAt: number;
}

type RawEntry = [id: string, fields: string[]];
type SyncReply = [
  verdict: SyncVerdict,
  replid: string,
  loadedReplid: string,
  waitingReward: number,
  unbooked: number,
  entries: RawEntry[],
  backfill?: [setId: string, after: string] | null,
];

/** How many records are booked in one SQL transaction. It must be more than any one entry holds. */
export const PAGE_RECORDS = 2000;

function pairs(flat: string[]): [string, string][] {
  const length = Math.floor(flat.length / 2);
  return Array.from({ length }, (_, index) => [flat[2 * index] ?? "", flat[2 * index + 1] ?? ""]);
}

/** Format 1 stores the link id as `mark`, and the kind `ceiling_released` as `seal`. */
function parseEntry([id, flat]: RawEntry): OutboxEntry {
  const fields = Object.fromEntries(pairs(flat));
  return {
    seq: Number.parseInt(id),
    linkId: fields.mark ?? "",
    kind: fields.kind === "seal" ? "ceiling_released" : (fields.kind as OutboxEntry["kind"]),
    spent: Number(fields.spent),
    net: Number(fields.net),
    corrected: Number(fields.corrected),
    paused: Number(fields.paused),
    closedAt: Number(fields.closedAt),
    records: pairs(fields.records?.split("\n") ?? []),
    counters: pairs(fields.counters?.split("\n") ?? []),
  };
}

export class LedgerScripts {
  readonly #redis: RedisLink;
  readonly #campaign: string;
  readonly #newLinkId: () => string;

  constructor(redis: RedisLink, campaign: string, newLinkId: () => string) {
    this.#redis = redis;
    this.#campaign = campaign;
    this.#newLinkId = newLinkId;
  }

  async sync(committed: Committed, nowMs: number, retryWindowMs: number): Promise<SyncReport> {
    const args = { ...committed, nowMs, retryWindowMs, limit: PAGE_RECORDS };
    const reply = await this.#run<SyncReply>("sync", args);
    const [verdict, replid, loadedReplid, waitingReward, unbooked, entries, missing] = reply;
    const backfill = missing ? { setId: missing[0], after: missing[1] } : undefined;
    return {
      verdict,
      replid,
      loadedReplid,
      waitingReward,
      unbooked,
      entries: entries.map(parseEntry),
      backfill,
    };
  }

  async releaseCeiling({ books, epoch, seq }: Committed): Promise<boolean> {
    return (await this.#run("release-ceiling", { books, epoch, seq })) === 1;
  }

  /** Returns the id of the load, or null if Redis has already loaded this epoch or a later one. */
  beginLoad(newEpoch: NewEpoch): Promise<string | null> {
    return this.#run("load-begin", newEpoch);
  }

  async load(load: string, part: LoadPart): Promise<boolean> {
    return (await this.#run("load", { load, ...part })) === 1;
  }

  async backfillIds(request: Backfill, ids: string[], isLast: boolean): Promise<void> {
    await this.#run("backfill-ids", { ...request, ids, isLast });
  }

  /** Applies all the corrections or none. `seq` is the position that was booked when they were read. */
  async correct(at: Epoch & { seq: number }, corrections: Correction[]): Promise<void> {
    await this.#run("correct", { ...at, corrections });
  }

  async deleteCounters(counters: string[]): Promise<void> {
    await this.#run("delete-counters", { counters });
  }

  async entriesFromOldEpochs(
    books: string,
    latestEpoch: number,
    after: number,
  ): Promise<OutboxEntry[]> {
    return (await this.#run<RawEntry[]>("read-old-epoch", { books, latestEpoch, after })).map(
      parseEntry,
    );
  }

  /** Undefined if these books did not load the campaign. `restore` is any number that names the restore. */
  async freeze(
    books: string,
    restore: number,
    mayHaveRestarted: boolean,
  ): Promise<FrozenState | undefined> {
    const flat = await this.#run<string[]>("freeze", { books, restore, mayHaveRestarted });
    if (flat.length === 0) return undefined;
    const state = Object.fromEntries(pairs(flat));
    const numberIn = (field: string): number => Number(state[field]);
    return {
      wasIntact: numberIn("intactAtRestore") === restore,
      epoch: numberIn("epoch"),
      seq: numberIn("seq"),
      booked: numberIn("booked"),
      currency: state.currency ?? "",
      budget: numberIn("budget"),
      granted: numberIn("base") + numberIn("net"),
      stranded: numberIn("stranded"),
      unspentCeiling: numberIn("ceiling") - numberIn("spent"),
      hasDroppedAnswers: numberIn("hasForgotten") === 1,
      // Keys that release 0.1.0 loaded may lack the field. The last rotation is then an upper bound.
      droppedSeq: Number(state.droppedSeq ?? state.rotatedSeq),
      paused: numberIn("paused"),
      closedAt: numberIn("closedAt"),
    };
  }

  /** Pages of one of a frozen campaign's hashes. */
  async *scan(
    hash: "answers" | "olderAnswers" | "counters",
  ): AsyncGenerator<[name: string, value: string][]> {
    let cursor = "0";
    do {
      const [next, flat] = await this.#run<[string, string[]]>("scan", { hash, cursor });
      // A scan may give a field twice.
      if (flat.length > 0) yield [...new Map(pairs(flat))];
      cursor = next;
    } while (cursor !== "0");
  }

  async inspect(transactionSns: string[] = [], names: string[] = []): Promise<Inspection> {
    type Reply = [string[], number, string | null, (string | null)[], (string | null)[]];
    const args = { transactionSns, counters: names };
    const [flat, intact, shownBudget, records, counters] = await this.#run<Reply>("inspect", args);
    const state = Object.fromEntries(pairs(flat));
    return { state, isIntact: intact === 1, shownBudget, records, counters };
  }

  async #run<Reply>(name: ScriptName, scriptArgs: object): Promise<Reply> {
    const args = JSON.stringify({
      campaign: this.#campaign,
      linkId: this.#newLinkId(),
      ...scriptArgs,
    });
    const call = { script: scriptNamed(name), keys: keysOf(this.#campaign), args, waitFor: 0 };
    return (await this.#redis.run(call)).reply as Reply;
  }
}
