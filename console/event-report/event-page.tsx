// The report of an event, for a period that the user chooses.
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { EventReport, Figures } from "../../contracts/messages/event-report.ts";
import { evenSteps, periodCaption, timeFormat } from "../../contracts/wording/report-layout.ts";
import { sectionsOf } from "../../contracts/wording/report-sections.ts";
import { useSession } from "../api/session.ts";
import { usePolled } from "../api/use-polled.ts";
import { useTask } from "../api/use-task.ts";
import type { Timeline } from "../live/timeline.ts";
import { Loaded } from "../ui/loaded.tsx";
import { Failure } from "../ui/messages.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { DEFAULT_HOURS, lastHours, PeriodForm } from "./period-form.tsx";
import { SectionCard } from "./report-section.tsx";

const REFRESH_MS = 60_000;
const TIME_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

function timelineOfReport(report: EventReport): Timeline<Figures> {
  const points = evenSteps(report);
  const fromMs = report.steps[0]?.atMs ?? 0;
  const timesMs = points.map((_, index) => fromMs + index * report.stepSeconds * 1000);
  return { fromMs, toMs: Math.max(timesMs.at(-1) ?? 0, fromMs + 1), timesMs, points };
}

function Report({ report }: { report: EventReport }): VNode {
  const shown = useMemo(
    () => ({
      sections: sectionsOf(report, TIME_ZONE),
      timeline: timelineOfReport(report),
      showTime: timeFormat(report, TIME_ZONE),
    }),
    [report],
  );
  const { sections, ...charting } = shown;
  return (
    <>
      <p class="soft">{periodCaption(report, TIME_ZONE)}</p>
      {sections.map((section) => (
        <SectionCard key={section.title} section={section} {...charting} />
      ))}
    </>
  );
}

export function EventPage(): VNode {
  const { client } = useSession();
  const [period, setPeriod] = useState(() => lastHours(DEFAULT_HOURS));
  const query = new URLSearchParams({ ...period, timeZone: TIME_ZONE }).toString();
  const polled = usePolled<EventReport>(`v1/report?${query}`, REFRESH_MS);
  const { isBusy, failure, run } = useTask();
  const download = (extension: string): void =>
    run(() => client.download(`v1/report.${extension}?${query}`, `event-report.${extension}`));

  return (
    <>
      <PageHead title="Event report">
        {["html", "csv"].map((extension) => (
          <button
            key={extension}
            type="button"
            disabled={polled.data === undefined}
            aria-busy={isBusy}
            onClick={() => download(extension)}
          >
            Download {extension.toUpperCase()}
          </button>
        ))}
      </PageHead>
      <PeriodForm onChoose={setPeriod} />
      <Failure message={failure} />
      <Loaded polled={polled}>{(report) => <Report report={report} />}</Loaded>
    </>
  );
}
