import type { RoomState } from "./state.ts";
import { fromStored, type StoredState, toStored } from "./stored-state.ts";

type SqlValue = number | string | null;

/** Runs one SQLite statement and returns its rows. */
export type Sql = <Row>(statement: string, ...parameters: SqlValue[]) => Row[];

const FORMAT_VERSION = 1;

/**
 * Lanes share the tables. A lane adds its index times this to the places and clock times that key
 * its rows, so the main lane's keys are the plain values.
 */
export const KEYS_PER_LANE = 2 ** 40;

const TABLES = [
  "room (id INTEGER PRIMARY KEY, format INTEGER NOT NULL, state TEXT NOT NULL)",
  // When places were called: by `clockMs`, the cursor had reached `through`.
  "tranches (clockMs INTEGER PRIMARY KEY, through INTEGER NOT NULL)",
  "redeemed (place INTEGER PRIMARY KEY)",
  // Called visitors who were blocked or deferred, and when they last tried.
  "held (place INTEGER PRIMARY KEY, clockMs INTEGER NOT NULL)",
  "passes (id INTEGER PRIMARY KEY, iat INTEGER NOT NULL, exp INTEGER NOT NULL)",
  "endedPasses (id INTEGER PRIMARY KEY, exp INTEGER NOT NULL)",
  "passNetworks (jti TEXT PRIMARY KEY, networks TEXT NOT NULL, exp INTEGER, isLeaked INTEGER)",
  "accounts (account TEXT PRIMARY KEY, ticket TEXT NOT NULL) WITHOUT ROWID",
  "sentForms (id TEXT PRIMARY KEY, atMs INTEGER NOT NULL)",
];

/** The room's tables, and its one row of counters. */
export class Storage {
  readonly #sql: Sql;
  #saved = "";

  constructor(sql: Sql) {
    this.#sql = sql;
    for (const table of TABLES) sql(`CREATE TABLE IF NOT EXISTS ${table}`);
    sql("CREATE INDEX IF NOT EXISTS passesByExp ON passes (exp)");
    sql("CREATE INDEX IF NOT EXISTS endedPassesByExp ON endedPasses (exp)");
    sql("CREATE INDEX IF NOT EXISTS passNetworksByExp ON passNetworks (exp)");
    sql("CREATE INDEX IF NOT EXISTS leakedPasses ON passNetworks (isLeaked) WHERE isLeaked = 1");
    sql("CREATE INDEX IF NOT EXISTS sentFormsByTime ON sentForms (atMs)");
  }

  load(): RoomState | undefined {
    const [row] = this.#sql<{ format: number; state: string }>("SELECT format, state FROM room");
    if (row === undefined) return undefined;
    if (row.format !== FORMAT_VERSION) {
      throw new Error(`this room is stored in format ${row.format}; deploy a newer Surgegate`);
    }
    this.#saved = row.state;
    return fromStored(JSON.parse(row.state) as StoredState);
  }

  /** Replies wait for writes, and writes are billed, so an unchanged state is not written. */
  save(state: RoomState): void {
    const text = JSON.stringify(toStored(state));
    if (text === this.#saved) return;
    this.#sql("INSERT OR REPLACE INTO room VALUES (1, ?, ?)", FORMAT_VERSION, text);
    this.#saved = text;
  }
}
