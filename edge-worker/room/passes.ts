import type { RoomRules } from "../settings.ts";
import type { Admission } from "./messages.ts";
import { finalExpiry, renewedAt } from "./renewal.ts";
import type { RoomState } from "./state.ts";
import type { Sql } from "./storage.ts";
import type { Turnover } from "./turnover.ts";

type Times = Omit<Admission, "jti">;

const seconds = (ms: number): number => Math.floor(ms / 1000);

/**
 * The passes that are live, and those that were ended early. A pass's id is the key of the place
 * that was redeemed for it, or a negative serial number for a walk-in.
 */
export class Passes {
  readonly #sql: Sql;
  readonly #state: RoomState;
  readonly #rules: RoomRules;
  readonly #turnover: Turnover;

  constructor(sql: Sql, state: RoomState, rules: RoomRules, turnover: Turnover) {
    this.#turnover = turnover;
    this.#sql = sql;
    this.#state = state;
    this.#rules = rules;
  }

  issue(id: number, nowMs: number): Admission {
    const iat = seconds(nowMs);
    const exp = iat + Math.ceil(this.#rules.passTtlMs / 1000);
    this.#count(id, { iat, exp });
    return this.#admission(id, { iat, exp });
  }

  live(id: number, nowMs: number): Admission | undefined {
    const query = "SELECT iat, exp FROM passes WHERE id = ? AND exp > ?";
    const [times] = this.#sql<Times>(query, id, seconds(nowMs));
    return times && this.#admission(id, times);
  }

  /**
   * Keeps the slot of a pass that a Worker has renewed. The report may arrive after the slot was
   * freed. The visitor is still on the site then, so the pass is counted again.
   */
  renew(admission: Admission, nowMs: number): Admission | undefined {
    const id = this.#idOf(admission.jti);
    const renewed = renewedAt(nowMs, admission, this.#rules);
    if (id === 0 || renewed.exp <= seconds(nowMs)) return undefined;
    const [counted] = this.#sql<Times>("SELECT iat, exp FROM passes WHERE id = ?", id);
    if (counted === undefined) {
      this.#count(id, renewed);
    } else if (renewed.exp > counted.exp) {
      this.#sql("UPDATE passes SET exp = ? WHERE id = ?", renewed.exp, id);
      this.#turnover.noteRenewal((renewed.exp - counted.exp) / (this.#rules.passTtlMs / 1000));
    }
    return renewed;
  }

  /**
   * Frees the pass's slot. Ending it again changes nothing. It is remembered for as long as a copy
   * could be renewed, since Workers renew passes without asking.
   */
  end(admission: Admission): void {
    const id = this.#idOf(admission.jti);
    if (id === 0) return;
    const [live] = this.#sql<Times>("DELETE FROM passes WHERE id = ? RETURNING iat, exp", id);
    if (live !== undefined) {
      this.#state.activePasses -= 1;
      this.#turnover.noteEnd();
    }
    const remember = "INSERT OR IGNORE INTO endedPasses VALUES (?, ?) RETURNING 1";
    this.#state.endedPasses += this.#sql(remember, id, finalExpiry(admission, this.#rules)).length;
  }

  hasEnded({ jti }: Admission): boolean {
    return this.#sql("SELECT 1 FROM endedPasses WHERE id = ?", this.#idOf(jti)).length > 0;
  }

  /** How long until the first and the last live pass expire. Empty if there is none. */
  secondsToExpiries(nowMs: number): number[] {
    const endOf = (direction: string): Times[] =>
      this.#sql<Times>(`SELECT iat, exp FROM passes ORDER BY exp ${direction} LIMIT 1`);
    return [...endOf("ASC"), ...endOf("DESC")].map(({ exp }) => Math.max(0, exp - seconds(nowMs)));
  }

  sweep(nowMs: number): void {
    const forget = (table: string, expiredByMs: number): number =>
      this.#sql(`DELETE FROM ${table} WHERE exp <= ? RETURNING 1`, seconds(expiredByMs)).length;
    const expired = forget("passes", nowMs);
    this.#state.activePasses -= expired;
    this.#turnover.noteExpiries(expired);
    this.#state.endedPasses -= forget("endedPasses", nowMs - this.#rules.checkoutGraceMs);
  }

  #count(id: number, { iat, exp }: Times): void {
    this.#sql("INSERT INTO passes VALUES (?, ?, ?)", id, iat, exp);
    this.#state.activePasses += 1;
  }

  #admission(id: number, { iat, exp }: Times): Admission {
    return { jti: `${this.#state.line}.${id}`, iat, exp };
  }

  /** Returns 0, which is no pass's id, for a pass that this room did not issue. */
  #idOf(jti: string): number {
    const [line, id] = jti.split(".");
    return line === this.#state.line && Number.isSafeInteger(Number(id)) ? Number(id) : 0;
  }
}
