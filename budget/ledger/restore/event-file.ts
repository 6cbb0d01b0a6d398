// Reads a file of events, as a Kafka consumer or a reader of `/v1/events` saved them. A topic's
// partitions are interleaved and may repeat events, so they are put in order in a temporary database.
import { open } from "node:fs/promises";
import { DatabaseSync } from "node:sqlite";
import { z } from "zod";
import { messageOf, SurgegateError } from "../../../contracts/errors.ts";
import { eventSchema, isFromBooks } from "../events/feed.ts";
import { RestoreDataCipher } from "../events/restore-data.ts";
import type { BooksRestore } from "./restores.ts";

const EVENTS_PER_PAGE = 2000;

const gapEventSchema = eventSchema.extend({
  reward_amount: z.int().positive().optional(),
  amount: z.int().nonnegative().optional(),
  budget: z.int().optional(),
  refund_id: z.string().optional(),
  lottery_win: z.boolean().optional(),
  recovered_by: z.string().optional(),
  merchant_id: z.string().optional(),
  cause: z.string().optional(),
  reason: z.string().optional(),
  by: z.string().optional(),
});

export interface GapEvent extends z.output<typeof gapEventSchema> {
  /** The decrypted `restore_data`. Events that release 0.1.0 published have none. */
  restoreText?: string;
}

/** A line is an event, a list of events, or a page of `/v1/events`. */
function eventsIn(line: string): GapEvent[] {
  const value = JSON.parse(line) as { events?: unknown } | null;
  const { data, error } = gapEventSchema.array().safeParse([value?.events ?? value].flat());
  if (error === undefined) return data;
  const [issue] = error.issues;
  throw new Error(`${issue?.path.slice(1).join(".")}: ${issue?.message}`);
}

async function* readEvents(file: string, books: string): AsyncGenerator<GapEvent> {
  const cipher = new RestoreDataCipher(books);
  let location = file;
  try {
    await using handle = await open(file);
    let number = 0;
    for await (const line of handle.readLines()) {
      location = `${file}:${++number}`;
      for (const event of line.trim() === "" ? [] : eventsIn(line.trim())) {
        if (!isFromBooks(books, event)) throw new Error("the event is another installation's");
        const { restore_data: encrypted, ...fields } = event;
        yield { ...fields, restoreText: encrypted && cipher.decrypt(event.event_id, encrypted) };
      }
    }
  } catch (cause) {
    const expected = "Give one JSON event, or one page of /v1/events, on each line.";
    throw new SurgegateError("bad_events", `${location}: ${messageOf(cause)}. ${expected}`, {
      cause,
    });
  }
}

function checkNoneMissing(sorted: DatabaseSync, file: string, lastEntry: number): void {
  let expected = lastEntry + 1;
  for (const { sequence } of sorted.prepare("SELECT sequence FROM events ORDER BY 1").iterate()) {
    if (sequence !== expected) {
      const message = `${file} lacks the event with sequence ${expected}. It needs every event after ${lastEntry}, from all partitions.`;
      throw new SurgegateError("bad_events", message);
    }
    expected++;
  }
}

/** Pages of the gap's events, in order. The whole file is checked before the first page. */
export async function* gapEventPages(
  file: string,
  books: string,
  { lastEntry, lastEntryAtMs }: BooksRestore,
): AsyncGenerator<GapEvent[]> {
  // SQLite keeps a database with an empty name in a temporary file.
  using sorted = new DatabaseSync("");
  sorted.exec("CREATE TABLE events (sequence INTEGER PRIMARY KEY, event TEXT); BEGIN");
  const insert = sorted.prepare("REPLACE INTO events VALUES (?, ?)");
  let latest = 0;
  for await (const event of readEvents(file, books)) {
    latest = Math.max(latest, event.sequence);
    // Books that were lost in an earlier restore used the same sequence numbers, at earlier times.
    const isInGap = event.sequence > lastEntry && Date.parse(event.timestamp) >= lastEntryAtMs;
    if (isInGap) insert.run(event.sequence, JSON.stringify(event));
  }
  if (latest < Math.max(1, lastEntry)) {
    const message = `${file} ends before the backup does, at sequence ${latest} of ${lastEntry}, so it cannot show what came after.`;
    throw new SurgegateError("bad_events", message);
  }
  checkNoneMissing(sorted, file, lastEntry);

  const pageAfter = sorted.prepare(
    "SELECT event FROM events WHERE sequence > ? ORDER BY sequence LIMIT ?",
  );
  for (let after = lastEntry; ; after += EVENTS_PER_PAGE) {
    const rows = pageAfter.all(after, EVENTS_PER_PAGE);
    yield rows.map(({ event }) => JSON.parse(String(event)) as GapEvent);
    if (rows.length < EVENTS_PER_PAGE) return;
  }
}
