// Keeps a run from paying for days that another system, or another desk, may have paid for.
import { SurgegateError } from "../../contracts/errors.ts";
import { earliest, latest } from "../days.ts";
import { firstRun } from "../desk/runs.ts";
import type { FreshFile } from "./ingest.ts";
import type { RunContext } from "./context.ts";
import { firstDayOf } from "../desk/files.ts";

function exportSources({ config }: RunContext): string[] {
  return Object.keys(config.sources).filter((name) => config.sources[name]?.side === "platform");
}

export async function checkFirstDay(context: RunContext, fresh: FreshFile[]): Promise<void> {
  const { db, day, config, dataDir } = context;
  const sources = exportSources(context);
  const exports = fresh.filter((file) => sources.includes(file.source));
  const oldest = earliest(exports.flatMap((file) => file.firstDay ?? []));
  if (oldest === undefined) return;

  const began = (await firstRun(db))?.day ?? day;
  if (config.firstDay === undefined && oldest < began) {
    const message =
      `reconciliation begins with ${began}, but there are payments from ${oldest}, which may ` +
      "have been paid out already. Set reconcile.firstDay to the first day that Surgegate is to pay for.";
    throw new SurgegateError("bad_config", message);
  }

  // A job that was started in the wrong folder, or on an empty volume, would see paid days as
  // unpaid.
  const knownSince = earliest([began, (await firstDayOf(db, sources)) ?? began]);
  const paysFrom = latest([oldest, config.firstDay ?? oldest]) ?? oldest;
  if (paysFrom < (knownSince ?? began) && !context.mayPayBacklog && !context.dryRun) {
    const message =
      `the desk in ${dataDir} knows of no day before ${knownSince}, so this run would pay for every ` +
      `day since ${paysFrom}. If earlier runs used another folder, give it as --data. If those days ` +
      `are unpaid, preview them with --dry-run, and then run: surgegate reconcile --day ${day}`;
    throw new SurgegateError("empty_desk", message);
  }
}
