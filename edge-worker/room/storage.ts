import type { RoomState } from "./state.ts";

type SqlValue = number | string | null;

/** Runs one SQLite statement and returns its rows. */
export type Sql = <Row>(statement: string, ...parameters: SqlValue[]) => Row[];

const FORMAT_VERSION = 1;

/** Format 1 stores three fields of the state under other names. */
interface StoredState extends Omit<
  RoomState,
  "admitterRate" | "noShowsCountedThrough" | "extraCalls"
> {
  told: RoomState["admitterRate"];
  judged: number;
  owed: number;
}

const TABLES = [
  "room (id INTEGER PRIMARY KEY, format INTEGER NOT NULL, state TEXT NOT NULL)",
  // When places were called: by `clockMs`, the cursor had reached `through`.
  "tranches (clockMs INTEGER PRIMARY KEY, through INTEGER NOT NULL)",
  "redeemed (place INTEGER PRIMARY KEY)",
  // Called visitors whom the rate or `maxActive` blocked, and when they last tried.
  "held (place INTEGER PRIMARY KEY, clockMs INTEGER NOT NULL)",
  "passes (id INTEGER PRIMARY KEY, iat INTEGER NOT NULL, exp INTEGER NOT NULL)",
  "endedPasses (id INTEGER PRIMARY KEY, exp INTEGER NOT NULL)",
  "passNetworks (jti TEXT PRIMARY KEY, networks TEXT NOT NULL, exp INTEGER, isLeaked INTEGER)",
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
    const { told, judged, owed, ...state } = JSON.parse(row.state) as StoredState;
    return { ...state, admitterRate: told, noShowsCountedThrough: judged, extraCalls: owed };
  }

  /** Replies wait for writes, and writes are billed, so an unchanged state is not written. */
  save({ admitterRate, noShowsCountedThrough, extraCalls, ...state }: RoomState): void {
    const renamed = { told: admitterRate, judged: noShowsCountedThrough, owed: extraCalls };
    const text = JSON.stringify({ ...state, ...renamed } satisfies StoredState);
    if (text === this.#saved) return;
    this.#sql("INSERT OR REPLACE INTO room VALUES (1, ?, ?)", FORMAT_VERSION, text);
    this.#saved = text;
  }
}
