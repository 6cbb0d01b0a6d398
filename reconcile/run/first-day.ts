// Keeps a run from paying for days that another system, or another desk, may have paid for.
import { SurgegateError } from "../../contracts/errors.ts";
import { type Day, earliest, latest } from "../days.ts";
import { firstRun } from "../desk/runs.ts";
import type { FreshFile } from "./ingest.ts";
import type { Night } from "./workplace.ts";

function oldestPayment({ config }: Night, fresh: FreshFile[]): Day | undefined {
  const exports = fresh.filter((file) => config.sources[file.source]?.side === "platform");
  return earliest(exports.flatMap((file) => file.firstDay ?? []));
}

export function checkFirstDay(night: Night, fresh: FreshFile[]): void {
  const { db, day, config, dataDir } = night;
  const oldest = oldestPayment(night, fresh);
  if (oldest === undefined) return;

  const began = firstRun(db)?.day;
  if (config.firstDay === undefined && oldest < (began ?? day)) {
    const message =
      `reconciliation begins with ${began ?? day}, but there are payments from ${oldest}, which may ` +
      "have been paid out already. Set reconcile.firstDay to the first day that Surgegate is to pay for.";
    throw new SurgegateError("bad_config", message);
  }

  // A job that starts in the wrong folder, or on a lost volume, finds an empty desk too.
  const paysFrom = latest([oldest, config.firstDay ?? oldest]) ?? oldest;
  if (began === undefined && paysFrom < day && !night.mayPayBacklog) {
    const message =
      `the desk in ${dataDir} has no runs, so this one would pay for every day since ${paysFrom}. ` +
      "If earlier runs used another folder, give it as --data. If this is the first, start it by " +
      `hand: surgegate reconcile --day ${day}`;
    throw new SurgegateError("empty_desk", message);
  }
}
