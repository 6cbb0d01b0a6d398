// The control law on django-oscar and WordPress, with only routes in the config, beside a fixed rate.
// docs/reference/performance/admission.md gives the method and the options.
import { parseArgs } from "node:util";
import { z } from "zod";
import { stopSignal } from "../../../service/stop-signal.ts";
import { printFigure } from "../harness/rounds.ts";
import { measureCapacity, measurePageCosts, warmUp } from "./apps/capacity.ts";
import { APPS, ROOM } from "./apps/catalogue.ts";
import { takeHalfOfAppCore } from "./apps/cores.ts";
import { percent } from "./apps/figures.ts";
import { type PinnedApp, startPinnedApp } from "./apps/pinned-app.ts";
import { printCapacity, printPageCosts, printPhase } from "./apps/report.ts";
import { playSurge, type Surge } from "./apps/surge.ts";

const WHOLE_CORE = { seconds: 10, coreShare: 1 };
const HALF_A_CORE = { seconds: 6, coreShare: 0.5 };
const PAGE_COST_SECONDS = 8;
const FIXED_SHARE = 0.7;
const FIXED_SCORED_SECONDS = 30;
const STEADY_TARGETS = { settleSeconds: 120, maxLostShare: 0.005 };
const HALVED_TARGETS = { settleSeconds: 90, maxLostShare: 0.02, startsOverloaded: true };

const count = z.coerce.number().int().positive();
const optionsSchema = z.object({
  app: z.array(z.enum(["oscar", "wordpress"])),
  workers: z.array(count),
  phase: z.array(z.enum(["pages", "law", "halved", "fixed"])),
  "law-seconds": count,
  "halved-seconds": count,
  "think-ms": count,
  trace: z.string().optional(),
});
const parsed = optionsSchema.safeParse(
  parseArgs({
    options: {
      app: { type: "string", multiple: true, default: ["oscar", "wordpress"] },
      workers: { type: "string", multiple: true, default: ["2", "8"] },
      phase: { type: "string", multiple: true, default: ["law", "halved", "fixed"] },
      "law-seconds": { type: "string", default: "160" },
      "halved-seconds": { type: "string", default: "120" },
      "think-ms": { type: "string", default: "2000" },
      trace: { type: "string" },
    },
  }).values,
);
if (!parsed.success) {
  console.error(z.prettifyError(parsed.error));
  process.exit(2);
}
const options = parsed.data;
const phases = new Set(options.phase);
const signal = stopSignal();

interface Case {
  name: string;
  app: PinnedApp;
  capacity: number;
}

function surgeOf({ name, capacity }: Case, control: string): Omit<Surge, "seconds"> {
  const trace = { file: options.trace, labels: { case: name, control, capacity } };
  return { capacity, thinkMs: options["think-ms"], trace, signal };
}

async function measureHalvedCapacity({ name, app, capacity }: Case): Promise<number> {
  const { stop } = await takeHalfOfAppCore(60);
  const halved = await measureCapacity(app, HALF_A_CORE, signal).finally(stop);
  printCapacity(`${name}, half of the CPU can serve`, halved);
  printFigure(`${name}, capacity left`, percent(halved.purchasesPerSecond / capacity));
  return halved.purchasesPerSecond;
}

/** The CPU is halved under a law that has settled, so the halved phase always follows the other. */
async function runLaw(run: Case): Promise<void> {
  const { name, app, capacity } = run;
  const left = phases.has("halved") ? await measureHalvedCapacity(run) : undefined;
  const seconds = options["law-seconds"];
  const halvedSeconds = left === undefined ? 0 : options["halved-seconds"];
  const all = await playSurge(app, { ...surgeOf(run, "law"), seconds, halvedSeconds });
  printPhase({ name: `${name}, law`, seconds: all.slice(0, seconds), capacity, ...STEADY_TARGETS });
  if (left === undefined) return;
  const halved = { name: `${name}, law on half the CPU`, seconds: all.slice(seconds) };
  printPhase({ ...halved, capacity: left, ...HALVED_TARGETS });
}

async function runFixedRate(run: Case): Promise<void> {
  const { name, app, capacity } = run;
  const settings = {
    rooms: { [ROOM]: { admitPerSecond: { fixed: FIXED_SHARE * capacity } } },
    // The baseline must not depend on the law, so its target is one that never starts the brake.
    targets: { latencyP99: "30s" },
  };
  // Purchases are steady once the slowest of the first visitors have finished.
  const scoredFrom = Math.ceil(
    (1.3 * app.definition.visit.steps.length * options["think-ms"]) / 1000,
  );
  const surge = { ...surgeOf(run, "fixed"), settings };
  const seconds = await playSurge(app, { ...surge, seconds: scoredFrom + FIXED_SCORED_SECONDS });
  printPhase({
    name: `${name}, fixed at 70%`,
    seconds,
    capacity,
    ...STEADY_TARGETS,
    scoredFrom,
  });
}

async function runCase(appName: keyof typeof APPS, workers: number): Promise<void> {
  const name = `${appName} with ${workers} workers`;
  await using app = await startPinnedApp(APPS[appName], workers);
  await warmUp(app, signal);
  if (phases.has("pages")) {
    const { visits, costs } = await measurePageCosts(app, PAGE_COST_SECONDS, signal);
    printPageCosts(name, visits, costs);
  }
  const measured = await measureCapacity(app, WHOLE_CORE, signal);
  printCapacity(`${name}, the CPU can serve`, measured);
  const run = { name, app, capacity: measured.purchasesPerSecond };
  if (phases.has("law") || phases.has("halved")) await runLaw(run);
  if (phases.has("fixed")) await runFixedRate(run);
}

for (const appName of options.app) {
  for (const workers of options.workers) await runCase(appName, workers);
}
