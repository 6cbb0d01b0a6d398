// Runs the user's query on PostgreSQL.
import { addAbortListener } from "node:events";
import { type Client, escapeLiteral, type QueryResult, types } from "pg";
import Cursor from "pg-cursor";
import { PostgresClient, postgresOptions } from "../../../../service/stores/postgres.ts";
import type { Connect, QueryTimes, Row } from "./connection.ts";

const ROWS_PER_FETCH = 5000;

/** Matches `:from` and `:to`, and before them the parts of a query in which they mean nothing. */
const PLACEHOLDER = new RegExp(
  [
    /\b[eE]'(?:[^'\\]|\\[^]|'')*'/,
    /'[^']*'|"[^"]*"/,
    /(?<![\w$])(?<tag>\$\w*\$)[^]*?\k<tag>/,
    /--.*|\/\*[^]*?\*\//,
    /::/,
    /:(?:from|to)\b/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

// The times are written as literals, which take the type of whatever each is compared with. One
// parameter could have only one type, and could not follow the word TIMESTAMP.
function withTimes(query: string, { from, to }: QueryTimes): string {
  return query.replace(PLACEHOLDER, (text) => {
    if (text === ":from") return escapeLiteral(from);
    return text === ":to" ? escapeLiteral(to) : text;
  });
}

/** PostgreSQL writes an offset of whole hours as `+09`, and the reader is much faster on `+09:00`. */
const withMinutes = (time: string): string => time.replace(/[+-]\d\d$/, "$&:00");
const unchanged = (text: string): string => text;
const AS_TEXT = {
  getTypeParser: (type: number) => (type === types.builtins.TIMESTAMPTZ ? withMinutes : unchanged),
};

async function setUpSession(client: Client, { timeZone, offset }: QueryTimes): Promise<void> {
  await client.query("SET DateStyle = 'ISO'");
  // PostgreSQL reads a bare '+09:00' as nine hours west of Greenwich, and an interval as east.
  await client.query(`SET TIME ZONE INTERVAL ${escapeLiteral(offset)} HOUR TO MINUTE`);
  // A zone's name is better than its offset, because it follows summer time. If the server does not
  // know the name, the offset stays in force.
  if (!/^[+-]/.test(timeZone)) {
    await client.query(`SET TIME ZONE ${escapeLiteral(timeZone)}`).catch(() => {});
  }
  // This ends the query on the server once we have left. Not every version and system supports it.
  await client.query("SET client_connection_check_interval = '1s'").catch(() => {});
  await client.query("BEGIN READ ONLY");
}

/** Only the callback form of `read` gives the columns' names. */
function readPage(cursor: Cursor<Row>): Promise<Pick<QueryResult<Row>, "rows" | "fields">> {
  return new Promise((resolve, reject) => {
    cursor.read(ROWS_PER_FETCH, (error, rows, result?: QueryResult) => {
      if (error) reject(error);
      else resolve({ rows, fields: result?.fields ?? [] });
    });
  });
}

export const connectPostgres: Connect = (url, tls) => {
  const client = new PostgresClient(postgresOptions(url, tls));
  const close = (error?: Error): void => void client.connection.stream.destroy(error);
  return {
    async *rows(query, times, signal) {
      signal?.throwIfAborted();
      using _ = signal && addAbortListener(signal, () => close(new Error("it was aborted")));
      await client.connect();
      await setUpSession(client, times);

      const options = { rowMode: "array", types: AS_TEXT } as const;
      const cursor = client.query(new Cursor<Row>(withTimes(query, times), [], options));
      let page = await readPage(cursor);
      yield page.fields.map((field) => field.name);
      for (; page.rows.length > 0; page = await readPage(cursor)) yield* page.rows;
      await client.end();
    },
    close,
  };
};
