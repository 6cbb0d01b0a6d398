// Typed wrappers of the scripts that a sidecar runs.
import type { Campaign } from "../../contracts/config/campaigns.ts";
import { SurgegateError } from "../../contracts/errors.ts";
import type { CampaignStatus } from "../../contracts/messages/campaign.ts";
import type { GrantRequest } from "../rules/grant-request.ts";
import type { CounterChanges } from "../rules/counters.ts";
import type { Evaluation } from "../rules/evaluate.ts";
import type { Verdict } from "../rules/record.ts";
import { grantArgs, quoteArgs } from "./reward-args.ts";
import { keysOf, type RedisLink, type ScriptName, scriptNamed } from "./scripts.ts";

export interface SidecarScriptsOptions {
  redis: RedisLink;
  campaign: string;
  /** In shadow mode the scripts use separate keys, which no ledger reads. */
  shadow: boolean;
  /** How many replicas must have a grant. The default is one, while any replica is online. */
  minReplicas: number | undefined;
  /** See `createLinkIds`. */
  newLinkId: () => string;
}

export interface CampaignSnapshot {
  status: CampaignStatus["status"];
  currency: string;
  budget: number;
  granted: number;
  stranded: number;
  /** A closed campaign can be paused too, which `status` does not show. */
  paused: boolean;
  /** Whether SQL has the latest pause or resume. */
  isPauseBooked: boolean;
  /** It changes whenever Redis drops old answers or is reloaded. */
  answersVersion: string;
  record: string | undefined;
  /** Whether Redis, having no record of the transaction, may have had one and dropped it. */
  mayBeOnlyInSql: boolean;
  /** Whether SQL has every refund that `record` shows. */
  areRefundsBooked: boolean;
}

export interface Replacement {
  transactionSn: string;
  /** The record that was read, or "" if Redis had none. The write happens only if it is unchanged. */
  expected: string;
  answersVersion: string;
  record: string;
  takenBack: number;
  counters: CounterChanges;
}

/** The reward of a new grant, or a record's text, or one of the words that `lua/grant.lua` lists. */
export type GrantResult = number | string;

export type QuoteResult = [
  verdict: Verdict | "wrong_currency",
  rewardAmount: number,
  prize?: number | null,
];

type Reply<Result> =
  | [books: string, epoch: number, seq: number, replicas: number, answersVersion: string, Result]
  | null;
type LuaBoolean = 1 | null;
type ReadResult = [
  status: CampaignSnapshot["status"],
  currency: string,
  budget: number,
  granted: number,
  stranded: number,
  paused: number,
  isPauseBooked: LuaBoolean,
  record: string | null,
  mayBeOnlyInSql: LuaBoolean,
  areRefundsBooked: LuaBoolean,
  counterTotal: number,
];

/**
 * Every call rejects if Redis is fenced, and a grant also rejects if too few replicas have it.
 * It is always safe to repeat a call.
 */
export class SidecarScripts {
  readonly #options: SidecarScriptsOptions;
  readonly #keys: string[];
  /** The latest outbox position that Redis has reported. A Redis that is behind it has lost writes. */
  #seen = { books: "", epoch: 0, seq: 0 };
  #replicas = 0;

  constructor(options: SidecarScriptsOptions) {
    this.#options = options;
    this.#keys = keysOf(options.campaign, options.shadow ? "shadow:" : "");
  }

  grant(requests: GrantRequest[]): Promise<{ answersVersion: string; result: GrantResult[] }> {
    return this.#run("grant", grantArgs(requests), true);
  }

  async quote(userId: string, evaluation: Evaluation, currency: string): Promise<QuoteResult> {
    const args = quoteArgs(userId, evaluation, currency);
    return (await this.#run<QuoteResult>("quote", args, false)).result;
  }

  /** Reads what the master holds now. Its replicas may not have that yet. */
  async read(transactionSn?: string, waitForReplicas = false): Promise<CampaignSnapshot> {
    const args = { transactionSn };
    const { answersVersion, result } = await this.#run<ReadResult>("read", args, waitForReplicas);
    const [status, currency, budget, granted, stranded, paused, isPauseBooked, ...rest] = result;
    const [record, mayBeOnlyInSql, areRefundsBooked] = rest;
    const figures = { status, currency, budget, granted, stranded };
    return {
      ...figures,
      paused: paused === 1,
      isPauseBooked: Boolean(isPauseBooked),
      answersVersion,
      record: record ?? undefined,
      mayBeOnlyInSql: Boolean(mayBeOnlyInSql),
      areRefundsBooked: Boolean(areRefundsBooked),
    };
  }

  async readCounter(counter: string): Promise<number> {
    return (await this.#run<ReadResult>("read", { counter }, false)).result[10];
  }

  /** A record that is found will be given out as an answer, so the replicas must have it first. */
  async readReplicated(transactionSn: string): Promise<CampaignSnapshot> {
    const snapshot = await this.read(transactionSn);
    if (snapshot.record === undefined || this.#replicasNeeded() === 0) return snapshot;
    return this.read(transactionSn, true);
  }

  /** False if the record changed since it was read. The refund is durable only once it is booked. */
  async refund(replacement: Replacement): Promise<boolean> {
    return (await this.#run<number>("refund", replacement, false)).result === 1;
  }

  /** The change takes effect at once, but is durable only once the ledger has booked it. */
  async pause(paused: boolean): Promise<void> {
    await this.#run("pause", { paused: Number(paused) }, false);
  }

  async openShadow({ currency, budget, retryWindowMs }: Campaign, nowMs: number): Promise<void> {
    const args = JSON.stringify({ currency, budget, retryWindowMs, nowMs, linkId: "" });
    const script = scriptNamed("shadow");
    await this.#options.redis.run({ script, keys: this.#keys, args, waitFor: 0 });
  }

  #replicasNeeded(): number {
    const { shadow, minReplicas } = this.#options;
    return shadow ? 0 : (minReplicas ?? Math.min(1, this.#replicas));
  }

  async #run<Result>(
    name: ScriptName,
    scriptArgs: object,
    waitForReplicas: boolean,
  ): Promise<{ answersVersion: string; result: Result }> {
    const { redis, campaign, newLinkId } = this.#options;
    const waitFor = waitForReplicas ? this.#replicasNeeded() : 0;
    const args = JSON.stringify({
      campaign,
      seen: this.#seen,
      linkId: newLinkId(),
      waitFor,
      ...scriptArgs,
    });
    const call = { script: scriptNamed(name), keys: this.#keys, args, waitFor };
    const { reply, acknowledged } = await redis.run(call);
    if (reply === null) {
      throw new SurgegateError("not_loaded", `the ledger has yet to load ${campaign} into Redis`);
    }

    const [books, epoch, seq, replicas, answersVersion, result] = reply as NonNullable<
      Reply<Result>
    >;
    const seen = this.#seen;
    if (books !== seen.books || epoch > seen.epoch || (epoch === seen.epoch && seq > seen.seq)) {
      this.#seen = { books, epoch, seq };
    }
    this.#replicas = replicas;
    if (waitForReplicas && acknowledged < this.#replicasNeeded()) {
      throw new SurgegateError("not_replicated", "too few replicas acknowledged the write");
    }
    return { answersVersion, result };
  }
}
