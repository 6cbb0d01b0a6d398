import { z } from "zod";
import { runSchema } from "../../contracts/messages/reconcile.ts";
import type { Fault } from "./sample-day.ts";

export interface Comparison {
  found: Fault[];
  missed: Fault[];
  unexpected: Fault[];
  /** Nothing was missed, and nothing else was found. */
  isExact: boolean;
}

/** What `surgegate reconcile --json` prints. */
export const printedSchema = z.object({ runs: z.array(runSchema) });

// A run names a file by its path from the config's folder, so only the path's end is compared.
const isSame = (planted: Fault, reported: Fault): boolean =>
  planted.class === reported.class &&
  (planted.subject === reported.subject || reported.subject.endsWith(`/${planted.subject}`));

/** `printed` is the JSON that `surgegate reconcile --json` prints, parsed. */
export function compareFindings(planted: readonly Fault[], printed: unknown): Comparison {
  const findings = printedSchema.parse(printed).runs.flatMap((run) => run.findings);
  const unexpected = findings.map((it) => ({ class: it.class, subject: it.subject }));
  const [found, missed]: [Fault[], Fault[]] = [[], []];
  for (const fault of planted) {
    const index = unexpected.findIndex((reported) => isSame(fault, reported));
    if (index >= 0) unexpected.splice(index, 1);
    (index >= 0 ? found : missed).push(fault);
  }
  return { found, missed, unexpected, isExact: missed.length + unexpected.length === 0 };
}

export function describeComparison({ found, missed, unexpected }: Comparison): string {
  const planted = found.length + missed.length;
  return `found ${found.length} of the ${planted} planted faults, and ${unexpected.length} others`;
}
