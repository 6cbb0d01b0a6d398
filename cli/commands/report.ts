import { mkdir, writeFile } from "node:fs/promises";
import { dirname, extname, join } from "node:path";
import type { Command } from "commander";
import { duration, timeZone } from "../../contracts/config/values.ts";
import { inTimeZone } from "../../contracts/config/wall-clock.ts";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import {
  type EventReport,
  eventReportSchema,
  type ReportQuery,
} from "../../contracts/messages/event-report.ts";
import { periodCaption } from "../../contracts/wording/report-layout.ts";
import {
  installationCommand,
  type InstallationOptions,
  openInstallation,
} from "../installation.ts";
import { parsedBy } from "../program.ts";

interface ReportOptions extends InstallationOptions {
  from?: string;
  to?: string;
  room?: string;
  timeZone: string;
  out: string;
}

const HAS_OFFSET = /:\d\d(?:\.\d+)? ?(?:Z|[+-]\d\d:?\d\d)$/i;

/** Reads a time with its offset, a local time or day, or a duration that means "this long ago". */
function instantOf(option: string, text: string, zone: string): string {
  const agoMs = duration.safeParse(text).data;
  try {
    if (agoMs !== undefined) return new Date(Date.now() - agoMs).toISOString();
    const atMs = HAS_OFFSET.test(text)
      ? Date.parse(text)
      : inTimeZone(text, zone).epochMilliseconds;
    return new Date(atMs).toISOString();
  } catch (cause) {
    const forms = '"2027-03-01 10:00", 2027-03-01T10:00:00+09:00, or 6h for six hours ago';
    throw new SurgegateError("bad_time", `${option} takes a time such as ${forms}`, { cause });
  }
}

/** Asks the admitter. After the event it may be stopped, and then its data folder is read. */
async function readReport(options: ReportOptions, query: ReportQuery): Promise<EventReport> {
  const { call, dataDir } = await openInstallation(options);
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const search = new URLSearchParams(given).toString();
  try {
    return await call("admitter", `/v1/report?${search}`, eventReportSchema);
  } catch (error) {
    const isDown =
      error instanceof SurgegateError && ["no_address", "unreachable"].includes(error.code);
    const { reportFromFolder } = await import("../../admitter/index.ts");
    const stored = isDown ? await reportFromFolder(dataDir, query) : undefined;
    if (stored === undefined) throw error;
    console.error(`No admitter answers, so this is the history in ${dataDir}.`);
    return stored;
  }
}

async function report(options: ReportOptions): Promise<void> {
  const { from, to, room, timeZone: zone, out } = options;
  const eventReport = await readReport(options, {
    from: from && instantOf("--from", from, zone),
    to: to && instantOf("--to", to, zone),
    room,
    timeZone: zone,
  });
  if (options.json) {
    console.log(JSON.stringify(eventReport));
    return;
  }

  const { reportCsv, reportHtml } = await import("../../admitter/index.ts");
  const renderers = Object.entries({ ".html": reportHtml, ".csv": reportCsv });
  const named = renderers.filter(([extension]) => extension === extname(out).toLowerCase());
  console.log(periodCaption(eventReport, zone));
  for (const [extension, render] of named.length > 0 ? named : renderers) {
    const file = named.length > 0 ? out : join(out, `event-report${extension}`);
    const text = await render(eventReport, zone);
    try {
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, text);
    } catch (cause) {
      throw new SurgegateError("cannot_write", `${file} was not written: ${messageOf(cause)}`, {
        cause,
      });
    }
    console.log(`Wrote ${file}`);
  }
}

export function reportCommand(): Command {
  const localZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return installationCommand("report", "write the report of an event, as one HTML file and as CSV")
    .option("--from <time>", 'such as "2027-03-01 10:00", or 6h (default: 24 hours before the end)')
    .option("--to <time>", "(default: the end of the history)")
    .option("--room <name>", "leave the other rooms out")
    .option("--time-zone <zone>", "for the times given and shown", parsedBy(timeZone), localZone)
    .option("-o, --out <path>", "a folder for both files, or one .html or .csv file", ".")
    .action(report);
}
