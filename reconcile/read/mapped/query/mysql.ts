// Runs the user's query on MySQL, TiDB or TiFlash.
import { addAbortSignal } from "node:stream";
import { type Connection, createConnection } from "mysql2";
import { mysqlOptions } from "../../../../service/stores/mysql.ts";
import type { Connect, QueryTimes, Row } from "./connection.ts";

/** TIMESTAMP columns are shown in the session's zone. */
async function setTimeZone(connection: Connection, times: QueryTimes): Promise<void> {
  const set = (zone: string): Promise<unknown> =>
    connection.promise().query("SET time_zone = ?", [zone]);
  await set(times.offset);
  // A zone's name is better than its offset, because it follows summer time. TiDB knows every name,
  // but MySQL refuses names until its time zone tables are loaded, and then the offset stays in
  // force.
  await set(times.timeZone).catch(() => {});
}

export const connectMysql: Connect = (url, tls) => {
  const options = { ...mysqlOptions(url, tls), rowsAsArray: true, namedPlaceholders: true };
  // The listener can ignore the error, because the query in progress receives it too.
  const connection = createConnection(options).on("error", () => {});
  return {
    async *rows(query, times, signal) {
      await setTimeZone(connection, times);
      // The transaction is never committed, so the query changes nothing. TiDB would refuse READ ONLY.
      await connection.promise().query("BEGIN");

      const result = connection.query(
        { sql: query, typeCast: (field) => field.string("utf8") },
        { from: times.from, to: times.to },
      );
      const stream = result.stream();
      result.once("fields", (fields: { name: string }[]) => {
        stream.push(fields.map((field) => field.name));
      });
      connection.once("error", (error) => stream.destroy(error));
      if (signal !== undefined) addAbortSignal(signal, stream);
      yield* stream as AsyncIterable<Row>;
    },
    close: () => connection.destroy(),
  };
};
