// Fetches the platform's payments with the user's query.
import { open } from "node:fs/promises";
import { inTimeZone, wallClock } from "../../../../contracts/config/wall-clock.ts";
import type { SourceOf } from "../../../../contracts/config/reconcile-sources.ts";
import { sqlServerOf } from "../../../../contracts/config/stores.ts";
import { messageOf } from "../../../../contracts/errors.ts";
import type { Secrets } from "../../../../service/secrets.ts";
import { storeTls } from "../../../../service/stores/tls.ts";
import { clockAt } from "../../../days.ts";
import { ReadError } from "../../read-error.ts";
import { csvLine } from "../lines.ts";
import type { QueryConnection, QueryTimes, Row } from "./connection.ts";
import { connectMysql } from "./mysql.ts";
import { connectPostgres } from "./postgres.ts";

const FLUSH_CHARS = 1 << 18;
const URL_FORMS = "mysql://user:password@host/database or postgres://user:password@host/database";

export interface QueryWindow {
  secrets: Secrets;
  fromMs: number;
  toMs: number;
  /** The time zone of the columns that store a time with no zone. */
  timeZone: string;
  signal?: AbortSignal;
}

function connect(secrets: Secrets): QueryConnection {
  const url = secrets.optional("SURGEGATE_PAYMENTS_URL");
  if (url === undefined) throw new ReadError(`set SURGEGATE_PAYMENTS_URL to ${URL_FORMS}`);
  const tls = storeTls("PAYMENTS", secrets);
  try {
    return { mysql: connectMysql, postgres: connectPostgres }[sqlServerOf(url)](url, tls);
  } catch (error) {
    // The URL may name a certificate file that cannot be read.
    if (error instanceof Error && "syscall" in error) {
      throw new ReadError(`SURGEGATE_PAYMENTS_URL: ${error.message}`);
    }
    // Any other error could quote the URL, password and all.
    throw new ReadError(
      `SURGEGATE_PAYMENTS_URL is not ${URL_FORMS}; write a # / ? or % in the password as ` +
        "%23 %2F %3F or %25",
    );
  }
}

function timesOf({ fromMs, toMs, timeZone }: QueryWindow): QueryTimes {
  const { offset } = inTimeZone(wallClock(fromMs, timeZone), timeZone);
  return { from: clockAt(fromMs, timeZone), to: clockAt(toMs, timeZone), timeZone, offset };
}

async function writeCsv(rows: AsyncIterable<Row>, target: string): Promise<void> {
  await using csv = await open(target, "wx");
  let text = "";
  for await (const row of rows) {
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
  const connection = connect(window.secrets);
  try {
    await writeCsv(connection.rows(query, timesOf(window), window.signal), target);
  } catch (error) {
    throw new ReadError(`the query failed: ${messageOf(error)}`);
  } finally {
    connection.close();
  }
}
