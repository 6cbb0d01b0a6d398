import QuickLRU from "quick-lru";
import { MAX_PASS_NETWORKS, NO_NETWORK } from "../../contracts/tokens/pass.ts";
import type { RoomRules } from "../settings.ts";
import type { Admission, BatchResult, Operation } from "./messages.ts";
import type { Passes } from "./passes.ts";
import { finalExpiry } from "./renewal.ts";
import type { Sql } from "./storage.ts";

/** Every snapshot carries this many leaked passes. An isolate learns of older ones by asking. */
const LEAKS_IN_SNAPSHOT = 16;
const REDEMPTIONS_KEPT = 20_000;
/** Counts in place of the network where a pass was first handed out, once that is forgotten. */
const FORGOTTEN_NETWORK = -1;
const SWEEP_EVERY_MS = 10_000;

/**
 * Counts the networks that each pass is used from, and ends a pass that has too many. A pass that
 * stays on the network where it was issued is never reported, so it has no row here.
 */
export class PassNetworks {
  /** The ids of the passes that most recently went over the limit. */
  leaked: string[] = [];
  readonly #sql: Sql;
  readonly #rules: RoomRules;
  readonly #passes: Passes;
  /** Where recent passes were first handed out, in case their tickets are redeemed again. */
  readonly #issuedOn = new QuickLRU<string, number>({ maxSize: REDEMPTIONS_KEPT });
  #sweptAtMs = -Infinity;

  constructor(sql: Sql, rules: RoomRules, passes: Passes) {
    this.#sql = sql;
    this.#rules = rules;
    this.#passes = passes;
    this.#readLeaked();
  }

  /** Adds networks to a pass's count. Returns whether the pass is still good. */
  use(pass: Admission, networks: number[]): boolean {
    const query = "SELECT networks FROM passNetworks WHERE jti = ?";
    const [row] = this.#sql<{ networks: string }>(query, pass.jti);
    const before = JSON.parse(row?.networks ?? "[]") as number[];
    if (before.length > MAX_PASS_NETWORKS || this.#passes.hasEnded(pass)) return false;
    const all = [...new Set([...before, ...networks])].filter((it) => it !== NO_NETWORK);
    if (all.length === before.length) return true;

    const isLeaked = all.length > MAX_PASS_NETWORKS;
    const values = [
      pass.jti,
      JSON.stringify(all),
      finalExpiry(pass, this.#rules),
      Number(isLeaked),
    ];
    this.#sql("INSERT OR REPLACE INTO passNetworks VALUES (?, ?, ?, ?)", ...values);
    if (!isLeaked) return true;
    this.#passes.end(pass);
    this.#readLeaked();
    return false;
  }

  /**
   * A shared ticket or invite gets the same pass each time, signed for whichever network asked.
   * Workers would never report those copies, so they are counted as the room hands them out. Any
   * answer is returned as it is, except a pass that has too many networks.
   */
  checkAnswer<Answer extends BatchResult["answers"][number]>(
    operation: Operation,
    answer: Answer,
    nowMs: number,
  ): Answer | "lapsed" {
    const network = "network" in operation ? operation.network : undefined;
    if (network === undefined || typeof answer !== "object" || !("jti" in answer)) return answer;
    const first = this.#issuedOn.get(answer.jti);
    if (first === undefined && answer.iat >= Math.floor(nowMs / 1000)) {
      this.#issuedOn.set(answer.jti, network);
      return answer;
    }
    const isAllowed = first === network || this.use(answer, [first ?? FORGOTTEN_NETWORK, network]);
    return isAllowed ? answer : "lapsed";
  }

  sweep(nowMs: number): void {
    if (nowMs - this.#sweptAtMs < SWEEP_EVERY_MS) return;
    this.#sweptAtMs = nowMs;
    const expiredBy = Math.floor((nowMs - this.#rules.checkoutGraceMs) / 1000);
    this.#sql("DELETE FROM passNetworks WHERE exp <= ?", expiredBy);
    if (this.leaked.length > 0) this.#readLeaked();
  }

  /** A row is replaced whenever it changes, so the highest rowids are the latest leaks. */
  #readLeaked(): void {
    const query = "SELECT jti FROM passNetworks WHERE isLeaked = 1 ORDER BY rowid DESC LIMIT ?";
    this.leaked = this.#sql<{ jti: string }>(query, LEAKS_IN_SNAPSHOT).map(({ jti }) => jti);
  }
}
