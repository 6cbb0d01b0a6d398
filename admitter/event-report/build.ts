// Builds the report of a period from the stored intervals and the action log.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { SurgegateError } from "../../contracts/errors.ts";
import {
  type EventReport,
  HISTORY_DAYS,
  type ReportQuery,
} from "../../contracts/messages/event-report.ts";
import { IntervalStore } from "../history/interval-store.ts";
import { addToStep, type Interval, mergeIntervals } from "../history/interval.ts";
import { readActions } from "../store/action-log.ts";
import { connect, HISTORY_FILE } from "../store/history-database.ts";
import { figuresOf } from "./figures.ts";

const DEFAULT_PERIOD_MS = 86_400_000;
const MAX_STEPS = 1500;
const STEPS_MS = [5, 10, 30, 60, 300, 600, 1800].map((seconds) => seconds * 1000);
const LONGEST_STEP_MS = 3_600_000;
const NO_END_MS = Number.MAX_SAFE_INTEGER;

function periodOf(store: IntervalStore, { from, to }: ReportQuery): [number, number] {
  const toMs = to === undefined ? NO_END_MS : Date.parse(to);
  const endMs = to === undefined ? (store.extent(0, toMs)?.lastMs ?? 0) : toMs;
  const fromMs = from === undefined ? endMs - DEFAULT_PERIOD_MS : Date.parse(from);
  if (fromMs < toMs) return [fromMs, toMs];
  throw new SurgegateError("bad_period", "the period must end after it begins");
}

function withOnlyRoom(interval: Interval, room: string | undefined): Interval {
  if (room === undefined) return interval;
  const rooms = Object.entries(interval.rooms).filter(([name]) => name === room);
  return { ...interval, rooms: Object.fromEntries(rooms) };
}

export async function buildReport(
  store: IntervalStore,
  dataDir: string,
  query: ReportQuery,
): Promise<EventReport> {
  const [fromMs, toMs] = periodOf(store, query);
  const { firstMs = 0, lastMs = 0, minStepMs = 0 } = store.extent(fromMs, toMs) ?? {};
  const shortestMs = Math.max(minStepMs, (lastMs - firstMs) / MAX_STEPS);
  const stepMs = STEPS_MS.find((ms) => ms >= shortestMs) ?? LONGEST_STEP_MS;

  const steps = new Map<number, Interval>();
  for await (const interval of store.between(fromMs, toMs)) {
    addToStep(steps, withOnlyRoom(interval, query.room), stepMs);
  }
  if (steps.size === 0) {
    const kept = `The admitter records while it runs, and keeps ${HISTORY_DAYS} days`;
    throw new SurgegateError("no_history", `nothing was recorded in that period. ${kept}`);
  }
  const total = [...steps.values()].reduce((earlier, later) => mergeIntervals(earlier, later));
  if (query.room !== undefined && !Object.hasOwn(total.rooms, query.room)) {
    throw new SurgegateError("unknown_room", "that period has no room of that name");
  }

  const actions = (await readActions(dataDir)).filter(({ at, room }) => {
    const isOfOtherRoom = query.room !== undefined && room !== null && room !== query.room;
    return Date.parse(at) >= fromMs && Date.parse(at) < toMs && !isOfOtherRoom;
  });
  return {
    stepSeconds: stepMs / 1000,
    total: figuresOf(total),
    steps: [...steps].map(([atMs, step]) => ({ ...figuresOf(step), atMs, untilMs: atMs + stepMs })),
    unrecordedSeconds: Math.max(0, Math.round((total.toMs - total.fromMs) / 1000 - total.seconds)),
    actions: actions.toSorted((a, b) => a.at.localeCompare(b.at)),
  };
}

/** Builds the report with no admitter running. Undefined if the folder holds no history. */
export async function reportFromFolder(
  dataDir: string,
  query: ReportQuery,
): Promise<EventReport | undefined> {
  const path = join(dataDir, HISTORY_FILE);
  if (!existsSync(path)) return undefined;
  using database = connect(path, { readOnly: true });
  return await buildReport(new IntervalStore(database), dataDir, query);
}
