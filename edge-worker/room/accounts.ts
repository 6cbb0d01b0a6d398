import type { Ticket } from "./messages.ts";
import type { Sql } from "./storage.ts";

/** This many rows are checked for each one that is added, so that dead rows cannot pile up. */
const ROWS_PER_CHECK = 2;

interface Row {
  account: string;
  ticket: string;
}

const ticketIn = (row: Row): Ticket => JSON.parse(row.ticket) as Ticket;

/** The latest ticket of each invited account. Only invited visitors have a row while they wait. */
export class Accounts {
  readonly #sql: Sql;
  #checkedThrough = "";

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  ticketOf(account: string): Ticket | undefined {
    const [row] = this.#sql<Row>("SELECT * FROM accounts WHERE account = ?", account);
    return row && ticketIn(row);
  }

  set(account: string, ticket: Ticket): void {
    this.#sql("INSERT OR REPLACE INTO accounts VALUES (?, ?)", account, JSON.stringify(ticket));
  }

  /** Checks the next few rows, going round the table, and deletes those whose ticket is dead. */
  deleteSome(isDead: (ticket: Ticket) => boolean): void {
    const next = "SELECT * FROM accounts WHERE account > ? ORDER BY account LIMIT ?";
    const rows = this.#sql<Row>(next, this.#checkedThrough, ROWS_PER_CHECK);
    for (const row of rows) {
      if (isDead(ticketIn(row))) this.#sql("DELETE FROM accounts WHERE account = ?", row.account);
    }
    this.#checkedThrough = rows[ROWS_PER_CHECK - 1]?.account ?? "";
  }
}
