import type { Sql } from "./storage.ts";

/** A waiting page can send a form for this long, so the room remembers a sent one as long. */
export const FORM_LIFE_MS = 86_400_000;

/** The ids of the forms that waiting pages held and then sent. An id says nothing of the form. */
export class SentForms {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  /** True for the first caller with this id, who may send the form. */
  claim(id: string, nowMs: number): boolean {
    this.#sql("DELETE FROM sentForms WHERE atMs <= ?", nowMs - FORM_LIFE_MS);
    const insert = "INSERT OR IGNORE INTO sentForms VALUES (?, ?) RETURNING 1";
    return this.#sql(insert, id, nowMs).length > 0;
  }

  /** Undoes the claim of a form that did not reach the backend. */
  release(id: string): void {
    this.#sql("DELETE FROM sentForms WHERE id = ?", id);
  }
}
