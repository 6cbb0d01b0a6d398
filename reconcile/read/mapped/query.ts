// The platform's payments, straight from MySQL, TiDB or TiFlash.
import { open } from "node:fs/promises";
import { createConnection } from "mysql2";
import type { SourceOf } from "../../../contracts/config/reconcile-sources.ts";
import { messageOf } from "../../../contracts/errors.ts";
import { clockAt, offsetAt } from "../../days.ts";
import { Unreadable } from "../refusal.ts";
import { csvLine } from "./csv.ts";

const FLUSH_CHARS = 1 << 18;

export interface QueryWindow {
  url: string;
  fromMs: number;
  toMs: number;
  /** Of the database's DATETIME columns. */
  timeZone: string;
}

/** Streams the query's rows into a CSV file, each value as the text that the server sent. */
export async function dumpQuery(
  { query }: SourceOf<"sql">,
  { url, fromMs, toMs, timeZone }: QueryWindow,
  target: string,
): Promise<void> {
  const connection = createConnection({ uri: url, rowsAsArray: true, namedPlaceholders: true });
  await using csv = await open(target, "wx");
  try {
    const session = connection.promise();
    // TIMESTAMP columns are shown in the session's zone.
    await session.query("SET time_zone = ?", [offsetAt(fromMs, timeZone)]);
    await session.query("BEGIN");

    const window = { from: clockAt(fromMs, timeZone), to: clockAt(toMs, timeZone) };
    const rows = connection.query(
      { sql: query, typeCast: (field) => field.string("utf8") },
      window,
    );
    let text = "";
    rows.once("fields", (fields: { name: string }[]) => {
      text = csvLine(fields.map((field) => field.name));
    });
    const stream = rows.stream();
    connection.once("error", (error) => stream.destroy(error));
    for await (const row of stream as AsyncIterable<(string | null)[]>) {
      text += csvLine(row.map((cell) => cell ?? ""));
      if (text.length < FLUSH_CHARS) continue;
      await csv.appendFile(text);
      text = "";
    }
    await csv.appendFile(text);
  } catch (error) {
    throw new Unreadable(`the query failed: ${messageOf(error)}`);
  } finally {
    connection.on("error", () => {}).destroy();
  }
}
