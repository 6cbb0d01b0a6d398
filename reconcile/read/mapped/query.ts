// Fetches the platform's payments with the user's query, from MySQL, TiDB or TiFlash.
import { open } from "node:fs/promises";
import { addAbortSignal } from "node:stream";
import { type Connection, createConnection } from "mysql2";
import { inTimeZone, wallClock } from "../../../contracts/config/wall-clock.ts";
import type { SourceOf } from "../../../contracts/config/reconcile-sources.ts";
import { messageOf } from "../../../contracts/errors.ts";
import { clockAt } from "../../days.ts";
import { ReadError } from "../read-error.ts";
import { csvLine } from "./lines.ts";

const FLUSH_CHARS = 1 << 18;

export interface QueryWindow {
  url: string;
  fromMs: number;
  toMs: number;
  /** The time zone of the database's DATETIME columns. */
  timeZone: string;
  signal?: AbortSignal;
}

function connect(url: string): Connection {
  try {
    return createConnection({ uri: url, rowsAsArray: true, namedPlaceholders: true });
  } catch {
    // The error would quote the URL, password and all.
    throw new ReadError(
      "SURGEGATE_PAYMENTS_URL is not mysql://user:password@host/database; write a # / ? or % in " +
        "the password as %23 %2F %3F or %25",
    );
  }
}

/** TIMESTAMP columns are shown in the session's zone. */
async function setTimeZone(
  connection: Connection,
  { fromMs, timeZone }: QueryWindow,
): Promise<void> {
  const set = (zone: string): Promise<unknown> =>
    connection.promise().query("SET time_zone = ?", [zone]);
  await set(inTimeZone(wallClock(fromMs, timeZone), timeZone).offset);
  // A zone's name is better than its offset, because it follows summer time. TiDB knows every name,
  // but MySQL refuses names until its time zone tables are loaded, and then the offset stays in
  // force.
  await set(timeZone).catch(() => {});
}

async function writeRows(
  connection: Connection,
  query: string,
  window: QueryWindow,
  target: string,
): Promise<void> {
  await using csv = await open(target, "wx");
  await setTimeZone(connection, window);
  // The transaction is never committed, so the query changes nothing. TiDB would refuse READ ONLY.
  await connection.promise().query("BEGIN");

  const [from, to] = [window.fromMs, window.toMs].map((atMs) => clockAt(atMs, window.timeZone));
  const rows = connection.query(
    { sql: query, typeCast: (field) => field.string("utf8") },
    { from, to },
  );
  let text = "";
  rows.once("fields", (fields: { name: string }[]) => {
    text = csvLine(fields.map((field) => field.name));
  });
  const stream = rows.stream();
  connection.once("error", (error) => stream.destroy(error));
  if (window.signal !== undefined) addAbortSignal(window.signal, stream);
  for await (const row of stream as AsyncIterable<(string | null)[]>) {
    text += csvLine(row.map((cell) => cell ?? ""));
    if (text.length < FLUSH_CHARS) continue;
    await csv.appendFile(text);
    text = "";
  }
  await csv.appendFile(text);
}

/** Streams the query's rows into a CSV file, each value as the text that the server sent. */
export async function dumpQuery(
  { query }: SourceOf<"sql">,
  window: QueryWindow,
  target: string,
): Promise<void> {
  // The listener can ignore the error, because the query in progress receives it too.
  const connection = connect(window.url).on("error", () => {});
  try {
    await writeRows(connection, query, window, target);
  } catch (error) {
    throw new ReadError(`the query failed: ${messageOf(error)}`);
  } finally {
    connection.destroy();
  }
}
