// Records each second: as a point for the console's live charts, and in intervals for the report.
import type { DatabaseSync } from "node:sqlite";
import { HISTORY_SECONDS, type HistoryPoint } from "../../contracts/messages/admitter.ts";
import { inTransaction } from "../store/history-database.ts";
import { StoredDocument } from "../store/stored-document.ts";
import { IntervalStore } from "./interval-store.ts";
import { addToStep, type Interval } from "./interval.ts";
import { pointOf } from "./points.ts";
import { type Baselines, intervalOf, type Sample } from "./sample.ts";

const INTERVAL_MS = 5000;
/** While the disk is full, an hour of intervals waits in memory. */
const MAX_UNSAVED = 720;
/** A longer time between two samples means that the process was frozen, or that the clock jumped. */
const MAX_SAMPLE_SECONDS = 5;

export class History {
  readonly intervals: IntervalStore;
  isWritable = true;
  readonly #database: DatabaseSync;
  readonly #baselines: StoredDocument<Baselines>;
  readonly #points: HistoryPoint[];
  readonly #unsaved = new Map<number, Interval>();
  #unsavedPoints = 0;
  #lastSampleMs: number | undefined;

  constructor(database: DatabaseSync) {
    this.#database = database;
    this.intervals = new IntervalStore(database);
    this.#baselines = new StoredDocument(database, "baselines", { rooms: {}, campaigns: {} });
    this.#points = database
      .prepare("SELECT value FROM points WHERE at_ms BETWEEN ? AND ? ORDER BY at_ms")
      .all(Date.now() - HISTORY_SECONDS * 1000, Date.now())
      .map(({ value }) => JSON.parse(String(value)) as HistoryPoint);
  }

  add(sample: Sample): void {
    const point = pointOf(sample.status, sample.p99Ms);
    if (this.#points.push(point) > HISTORY_SECONDS) this.#points.shift();
    this.#unsavedPoints++;

    const elapsedSeconds = (point.atMs - (this.#lastSampleMs ?? 0)) / 1000;
    const seconds = elapsedSeconds > 0 && elapsedSeconds <= MAX_SAMPLE_SECONDS ? elapsedSeconds : 1;
    this.#lastSampleMs = point.atMs;
    addToStep(this.#unsaved, intervalOf(sample, this.#baselines.value, seconds), INTERVAL_MS);
    const [oldestMs = 0] = this.#unsaved.keys();
    if (this.#unsaved.size > MAX_UNSAVED) this.#unsaved.delete(oldestMs);
  }

  /** Saves when the last sample completed an interval, so that each interval takes one row. */
  saveIfDue(): void {
    const [oldestMs = Infinity] = this.#unsaved.keys();
    if ((this.#lastSampleMs ?? 0) >= oldestMs + INTERVAL_MS) this.save();
  }

  /** The baselines are saved with the intervals, so a crash neither loses nor repeats a count. */
  save(): void {
    const database = this.#database;
    this.isWritable = false;
    inTransaction(database, () => {
      for (const interval of this.#unsaved.values()) this.intervals.add(interval);
      const insert = database.prepare("REPLACE INTO points VALUES (?, ?)");
      const firstUnsaved = Math.max(0, this.#points.length - this.#unsavedPoints);
      for (const point of this.#points.slice(firstUnsaved)) {
        insert.run(point.atMs, JSON.stringify(point));
      }
      database.prepare("DELETE FROM points WHERE at_ms < ?").run(this.#points[0]?.atMs ?? 0);
      this.#baselines.save();
    });
    this.isWritable = true;
    this.#unsaved.clear();
    this.#unsavedPoints = 0;
  }

  pointsAfter(afterMs: number): HistoryPoint[] {
    return this.#points.filter((point) => point.atMs > afterMs);
  }
}
