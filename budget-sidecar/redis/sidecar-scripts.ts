// Typed wrappers of the scripts that a sidecar runs.
import type { Campaign } from "../../contracts/config/campaigns.ts";
import { SurgegateError } from "../../contracts/errors.ts";
import type { CampaignStatus } from "../../contracts/messages/campaign.ts";
import type { Draft } from "../rules/draft.ts";
import type { CounterChanges } from "../rules/counters.ts";
import { batchOf } from "./batch.ts";
import { keysOf, type RedisLink, type ScriptName, scriptNamed } from "./scripts.ts";

export interface SidecarScriptsOptions {
  redis: RedisLink;
  campaign: string;
  /** Uses keys of their own, which no ledger reads. */
  shadow: boolean;
  /** Absent: one, while any is online. */
  minReplicas: number | undefined;
  /** A text that it has never given before, in any process. */
  newMark: () => string;
}

export interface Reading {
  status: CampaignStatus["status"];
  currency: string;
  budget: number;
  granted: number;
  stranded: number;
  /** Whether there are answers that only SQL still has. */
  hasForgotten: boolean;
  /** Changes when Redis forgets more. */
  memory: string;
  record: string | undefined;
  counters: number[];
}

export interface Replacement {
  transactionSn: string;
  /** The record that was read, or "". */
  expected: string;
  memory: string;
  record: string;
  takenBack: number;
  counters: CounterChanges;
}

/** A new grant's reward; else a record, or one of the words that `lua/grant.lua` lists. */
export type GrantResult = number | string;

type Reply<Result> =
  [books: string, epoch: number, seq: number, replicas: number, memory: string, Result] | null;
type ReadResult = [
  status: Reading["status"],
  currency: string,
  budget: number,
  granted: number,
  stranded: number,
  hasForgotten: number,
  record: string | null,
  counters: (string | null)[],
];

/** Every call rejects unless Redis is trusted and its replicas have the result. Calling again is safe. */
export class SidecarScripts {
  readonly #options: SidecarScriptsOptions;
  readonly #keys: string[];
  /** The furthest state that Redis has shown. It must never show an earlier one. */
  #seen = { books: "", epoch: 0, seq: 0 };
  #replicas = 0;

  constructor(options: SidecarScriptsOptions) {
    this.#options = options;
    this.#keys = keysOf(options.campaign, options.shadow ? "shadow:" : "");
  }

  grant(drafts: Draft[]): Promise<{ memory: string; result: GrantResult[] }> {
    return this.#run("grant", batchOf(drafts), true);
  }

  /** A record is an answer, so finding one waits for the replicas as deciding does. */
  async read(transactionSn?: string, counters: string[] = []): Promise<Reading> {
    const reading = await this.#read({ transactionSn, counters }, false);
    if (reading.record === undefined || this.#replicasNeeded() === 0) return reading;
    return this.#read({ transactionSn, counters }, true);
  }

  async #read(args: object, mustLast: boolean): Promise<Reading> {
    const { memory, result } = await this.#run<ReadResult>("read", args, mustLast);
    const [status, currency, budget, granted, stranded, hasForgotten, record, values] = result;
    const figures = { status, currency, budget, granted, stranded };
    const counters = values.map((value) => Math.max(0, Number(value)));
    return {
      ...figures,
      hasForgotten: hasForgotten === 1,
      memory,
      record: record ?? undefined,
      counters,
    };
  }

  /** False if the record changed since it was read. */
  async refund(replacement: Replacement): Promise<boolean> {
    return (await this.#run<number>("refund", replacement, true)).result === 1;
  }

  async pause(paused: boolean): Promise<void> {
    await this.#run("pause", { paused: Number(paused) }, true);
  }

  async openShadow({ currency, budget, retryWindowMs }: Campaign, nowMs: number): Promise<void> {
    const args = JSON.stringify({ currency, budget, retryWindowMs, nowMs, mark: "" });
    const script = scriptNamed("shadow");
    await this.#options.redis.run({ script, keys: this.#keys, args, waitFor: 0 });
  }

  #replicasNeeded(): number {
    const { shadow, minReplicas } = this.#options;
    return shadow ? 0 : (minReplicas ?? Math.min(1, this.#replicas));
  }

  async #run<Result>(
    name: ScriptName,
    own: object,
    mustLast: boolean,
  ): Promise<{ memory: string; result: Result }> {
    const { redis, campaign, newMark } = this.#options;
    const waitFor = mustLast ? this.#replicasNeeded() : 0;
    const args = JSON.stringify({ campaign, seen: this.#seen, mark: newMark(), waitFor, ...own });
    const call = { script: scriptNamed(name), keys: this.#keys, args, waitFor };
    const { reply, acknowledged } = await redis.run(call);
    if (reply === null) {
      throw new SurgegateError("not_loaded", `the ledger has yet to load ${campaign} into Redis`);
    }

    const [books, epoch, seq, replicas, memory, result] = reply as NonNullable<Reply<Result>>;
    const seen = this.#seen;
    if (books !== seen.books || epoch > seen.epoch || (epoch === seen.epoch && seq > seen.seq)) {
      this.#seen = { books, epoch, seq };
    }
    this.#replicas = replicas;
    if (mustLast && acknowledged < this.#replicasNeeded()) {
      throw new SurgegateError("not_replicated", "too few replicas acknowledged the write");
    }
    return { memory, result };
  }
}
