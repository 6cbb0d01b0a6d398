import type { Chart } from "../../html-report/chart.ts";
import { percentile } from "../../shared/statistics.ts";
import type { GameDay } from "../game-day.ts";
import { count } from "../promises.ts";
import { dayReport } from "../report.ts";
import { BUSY, busyShare, type OscarObservations } from "./promises.ts";
import type { CrowdName } from "./shopper.ts";

/** A few visitors are admitted in a second, so each point is worked out over this many. */
const WINDOW_SECONDS = 5;

type IsRecent = (at: number | undefined) => boolean;

function charts({ observations, timeline }: GameDay<OscarObservations>): Chart[] {
  const { visits, busy, load } = observations;
  const pages = visits.flatMap((visit) => visit.pages).filter((page) => page.isFromShop);
  function of(title: string, value: (isRecent: IsRecent) => number, target?: number): Chart {
    const values = Array.from({ length: load.seconds }, (_, second) =>
      value((at) => at !== undefined && at <= second && at > second - WINDOW_SECONDS),
    );
    return {
      title,
      lines: [{ kind: "law", values: values.map((each) => each || 0) }],
      spans: timeline.filter((span) => span.fromSecond < load.seconds),
      isWide: true,
      target,
    };
  }
  const admitted =
    (crowd: CrowdName) =>
    (isRecent: IsRecent): number =>
      visits.filter((it) => it.crowd === crowd && isRecent(it.admittedAt)).length / WINDOW_SECONDS;
  const busyPercent = (isRecent: IsRecent): number =>
    100 * busyShare(busy.filter(({ at }) => isRecent(at)));
  const p99Ms = (isRecent: IsRecent): number =>
    percentile(
      pages.filter(({ sentAt }) => isRecent(sentAt)).map(({ ms }) => ms),
      99,
    );
  return [
    of("Guests admitted a second", admitted("guests")),
    of("Members admitted a second", admitted("members")),
    of("The hoarding address's admissions a second", admitted("hoarder")),
    of("The time in which the shop was busy, %", busyPercent, 100 * BUSY.max),
    of("P99 of the shop's pages, ms", p99Ms),
  ];
}

export function oscarDayReport(day: GameDay<OscarObservations>): Promise<string> {
  const { visits, payments, load, capacity } = day.observations;
  const summary =
    `In ${load.seconds} s, ${count(visits.length)} visitors came to a django-oscar shop that can ` +
    `take ${capacity.toFixed(1)} orders a second, and ${count(payments.length)} of them ordered. ` +
    `Each point of a chart covers the last ${WINDOW_SECONDS} s.`;
  return dayReport(day, summary, charts(day));
}
