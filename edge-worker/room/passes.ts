import type { RoomRules } from "../settings.ts";
import type { Admission } from "./messages.ts";
import type { RoomState } from "./state.ts";
import type { Sql } from "./storage.ts";
import type { Turnover } from "./turnover.ts";

type Times = Omit<Admission, "jti">;

const seconds = (ms: number): number => Math.floor(ms / 1000);

/**
 * The passes that are live, and those that were ended early. A pass's id is the place that was
 * redeemed for it, or a negative serial number for a walk-in.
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
    this.#sql("INSERT INTO passes VALUES (?, ?, ?)", id, iat, exp);
    this.#state.activePasses += 1;
    return this.#admission(id, { iat, exp });
  }

  live(id: number, nowMs: number): Admission | undefined {
    const query = "SELECT iat, exp FROM passes WHERE id = ? AND exp > ?";
    const [times] = this.#sql<Times>(query, id, seconds(nowMs));
    return times && this.#admission(id, times);
  }

  renew({ jti }: Admission, nowMs: number): Admission | undefined {
    const { passTtlMs, renewUpToMs = 0 } = this.#rules;
    const id = this.#idOf(jti);
    const pass = this.live(id, nowMs);
    if (pass === undefined) return undefined;
    const exp = Math.min(seconds(nowMs + passTtlMs), pass.iat + seconds(renewUpToMs));
    if (exp <= pass.exp) return pass;
    this.#sql("UPDATE passes SET exp = ? WHERE id = ?", exp, id);
    this.#turnover.noteRenewal((exp - pass.exp) / (passTtlMs / 1000));
    return { ...pass, exp };
  }

  /** Frees the pass's slot. Ending it again changes nothing. */
  end({ jti, exp }: Admission): void {
    const id = this.#idOf(jti);
    if (id === 0) return;
    const [live] = this.#sql<Times>("DELETE FROM passes WHERE id = ? RETURNING iat, exp", id);
    if (live !== undefined) {
      this.#state.activePasses -= 1;
      this.#turnover.noteEnd();
    }
    const remember = "INSERT OR IGNORE INTO endedPasses VALUES (?, ?) RETURNING 1";
    this.#state.endedPasses += this.#sql(remember, id, live?.exp ?? exp).length;
  }

  hasEnded({ jti }: Admission): boolean {
    return this.#sql("SELECT 1 FROM endedPasses WHERE id = ?", this.#idOf(jti)).length > 0;
  }

  /** How long until the first and the last live pass expire. Empty if there is none. */
  secondsToExpiries(nowMs: number): number[] {
    const endOf = (order: string): Times[] =>
      this.#sql<Times>(`SELECT iat, exp FROM passes ORDER BY exp ${order} LIMIT 1`);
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

  #admission(id: number, { iat, exp }: Times): Admission {
    return { jti: `${this.#state.line}.${id}`, iat, exp };
  }

  /** 0, which no pass has, for a pass that this room did not issue. */
  #idOf(jti: string): number {
    const [line, id] = jti.split(".");
    return line === this.#state.line && Number.isSafeInteger(Number(id)) ? Number(id) : 0;
  }
}
