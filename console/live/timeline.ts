import type { HistoryPoint } from "../../contracts/messages/admitter.ts";

/** Points come once a second. Over a longer gap the lines break, so that no data is invented. */
const GAP_MS = 4000;

/** What the charts draw. A null point is a break in every line. */
export interface Timeline<Point = HistoryPoint> {
  fromMs: number;
  toMs: number;
  timesMs: number[];
  points: (Point | null)[];
}

export function timelineOf(history: HistoryPoint[], toMs: number, seconds: number): Timeline {
  const timeline: Timeline = { fromMs: toMs - seconds * 1000, toMs, timesMs: [], points: [] };
  for (const point of history.filter(({ atMs }) => atMs >= timeline.fromMs)) {
    const lastMs = timeline.timesMs.at(-1) ?? point.atMs;
    if (point.atMs - lastMs > GAP_MS) {
      timeline.timesMs.push(lastMs + 1000);
      timeline.points.push(null);
    }
    timeline.timesMs.push(point.atMs);
    timeline.points.push(point);
  }
  return timeline;
}
