// Typed wrappers of the scripts that a sidecar runs.
import type { Campaign } from "../../contracts/config/campaigns.ts";
import { SurgegateError } from "../../contracts/errors.ts";
import type { CampaignStatus } from "../../contracts/messages/campaign.ts";
import type { GrantRequest } from "../rules/grant-request.ts";
import type { CounterChanges } from "../rules/counters.ts";
import { encodeGrantBatch } from "./grant-batch.ts";
import { keysOf, type RedisLink, type ScriptName, scriptNamed } from "./scripts.ts";

export interface SidecarScriptsOptions {
  redis: RedisLink;
  campaign: string;
  /** Uses keys of their own, which no ledger reads. */
  shadow: boolean;
  /** Absent: one, while any is online. */
  minReplicas: number | undefined;
  /** A text that it has never given before, in any process. */
  newLinkId: () => string;
}

export interface CampaignSnapshot {
  status: CampaignStatus["status"];
  currency: string;
  budget: number;
  granted: number;
  stranded: number;
  /** A closed campaign's status does not show this. */
  paused: boolean;
  /** Whether SQL has the latest pause or resume. */
  isPauseBooked: boolean;
  /** Changes when Redis forgets more. */
  answersVersion: string;
  counters: number[];
  record: string | undefined;
  /** Whether Redis, having no record of the transaction, may have had one and dropped it. */
  mayBeOnlyInSql: boolean;
  /** Whether SQL has every refund that `record` shows. */
  areRefundsBooked: boolean;
}

export interface Replacement {
  transactionSn: string;
  /** The record that was read, or "". */
  expected: string;
  answersVersion: string;
  record: string;
  takenBack: number;
  counters: CounterChanges;
}

/** A new grant's reward; else a record, or one of the words that `lua/grant.lua` lists. */
export type GrantResult = number | string;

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
  counters: (string | null)[],
  record: string | null,
  mayBeOnlyInSql: LuaBoolean,
  areRefundsBooked: LuaBoolean,
];

/** Every call rejects unless Redis is trusted, and a grant unless its replicas have it. Calling again is safe. */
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

  grant(requests: GrantRequest[]): Promise<{ answersVersion: string; result: GrantResult[] }> {
    return this.#run("grant", encodeGrantBatch(requests), true);
  }

  /** What Redis holds now. Its replicas may not have that yet. */
  read(transactionSn?: string, counters: string[] = []): Promise<CampaignSnapshot> {
    return this.#read({ transactionSn, counters }, false);
  }

  /** A record is an answer, so finding one waits for the replicas as deciding does. */
  async readReplicated(transactionSn: string): Promise<CampaignSnapshot> {
    const snapshot = await this.read(transactionSn);
    if (snapshot.record === undefined || this.#replicasNeeded() === 0) return snapshot;
    return this.#read({ transactionSn, counters: [] }, true);
  }

  async #read(args: object, waitForReplicas: boolean): Promise<CampaignSnapshot> {
    const { answersVersion, result } = await this.#run<ReadResult>("read", args, waitForReplicas);
    const [status, currency, budget, granted, stranded, paused, isPauseBooked, ...rest] = result;
    const [counters, record, mayBeOnlyInSql, areRefundsBooked] = rest;
    const figures = { status, currency, budget, granted, stranded };
    return {
      ...figures,
      paused: paused === 1,
      isPauseBooked: Boolean(isPauseBooked),
      answersVersion,
      counters: counters.map((value) => Math.max(0, Number(value))),
      record: record ?? undefined,
      mayBeOnlyInSql: Boolean(mayBeOnlyInSql),
      areRefundsBooked: Boolean(areRefundsBooked),
    };
  }

  /** False if the record changed since it was read. It lasts only once the ledger has booked it. */
  async refund(replacement: Replacement): Promise<boolean> {
    return (await this.#run<number>("refund", replacement, false)).result === 1;
  }

  /** It holds at once, but lasts only once the ledger has booked it. */
  async pause(paused: boolean): Promise<void> {
    await this.#run("pause", { paused: Number(paused) }, false);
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
    waitForReplicas: boolean,
  ): Promise<{ answersVersion: string; result: Result }> {
    const { redis, campaign, newLinkId } = this.#options;
    const waitFor = waitForReplicas ? this.#replicasNeeded() : 0;
    const args = JSON.stringify({ campaign, seen: this.#seen, mark: newLinkId(), waitFor, ...own });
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
