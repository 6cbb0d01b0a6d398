// The control law on the real stack: two shops whose capacities differ tenfold, side by side. Each is
// loaded for six minutes, and then its capacity halves. `--fixed` runs the baseline instead,
// `--record FILE` keeps every second, and `--target-ms` loosens the target for a busy machine.
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { mean } from "../../../admitter/index.ts";
import { stopSignal } from "../../../service/stop-signal.ts";
import { GOOD_SECONDS } from "../../simulator/score.ts";
import { printFigure } from "../harness/rounds.ts";
import { highestRate, runShop, type ShopSecond } from "./shops/run-shop.ts";

const CAPACITIES = [60, 600];
const RAMP_SECONDS = 180;
const HALVES_AT_SECOND = 360;
const SECONDS_AFTER = 150;

const { values: options } = parseArgs({
  options: {
    fixed: { type: "boolean" },
    record: { type: "string" },
    "target-ms": { type: "string", default: "40" },
  },
});
const TARGET_MS = Number(options["target-ms"]);

const percent = (ratio: number): string => `${(100 * ratio).toFixed(1)}%`;
const isOver = ({ latencyP99Ms }: ShopSecond): boolean => (latencyP99Ms ?? 0) > TARGET_MS;
const isShedding = ({ shedPerSecond, requestsPerSecond }: ShopSecond): boolean =>
  (shedPerSecond ?? 0) > (requestsPerSecond ?? 0) / 100;
const admitted = (seconds: ShopSecond[]): number =>
  mean(seconds.flatMap(({ rooms }) => rooms.sale?.admittedPerSecond ?? []));

/** Seconds from the halving until `isBad` has been false for some seconds in a row. */
function recovery(after: ShopSecond[], isBad: (second: ShopSecond) => boolean): number {
  const firstBad = after.findIndex(isBad);
  if (firstBad < 0) return 0;
  const recovered = after.find(
    (_, at) => at > firstBad && !after.slice(at, at + GOOD_SECONDS).some(isBad),
  );
  return Math.round((recovered?.second ?? Infinity) - HALVES_AT_SECOND);
}

function printSteady(shop: string, capacity: number, steady: ShopSecond[]): void {
  const plateau = steady.filter(({ second }) => second >= RAMP_SECONDS);
  const highest = highestRate(capacity);
  for (const [when, seconds] of [
    ["from a cold start", steady],
    ["after the ramp", plateau],
  ] as const) {
    const ratio = admitted(seconds) / highest;
    const figure = `${percent(ratio)} of ${highest.toFixed(2)} a second`;
    printFigure(`${shop}, admitted ${when}`, figure, { text: "80%", met: ratio >= 0.8 });
  }
  const cpu = mean(plateau.flatMap(({ signals }) => signals["shop-cpu"] ?? []));
  printFigure(`${shop}, mean CPU after the ramp`, percent(cpu));
  const over = steady.filter(isOver).length / steady.length;
  printFigure(`${shop}, seconds over ${TARGET_MS} ms`, percent(over), {
    text: "5%",
    met: over <= 0.05,
  });
}

function printHalving(shop: string, capacity: number, all: ShopSecond[]): void {
  const after = all.filter(({ second }) => second >= HALVES_AT_SECOND);
  const seconds = recovery(after, (second) => isOver(second) || isShedding(second));
  const target = { text: "45 s", met: seconds <= 45 };
  printFigure(`${shop} halved, on target with nothing shed after`, `${seconds} s`, target);
  const ratio = admitted(after.slice(-60)) / highestRate(capacity / 2);
  printFigure(
    `${shop} halved, admitted in the last minute`,
    `${percent(ratio)} of the highest rate`,
  );
  const over = all.filter(isOver).length / all.length;
  printFigure(`${shop}, seconds over ${TARGET_MS} ms with the halving`, percent(over));
}

const signal = stopSignal();
const runs = await Promise.all(
  CAPACITIES.map(async (capacity) => {
    const plan = options.fixed
      ? { seconds: HALVES_AT_SECOND, fixedRate: highestRate(capacity) }
      : { seconds: HALVES_AT_SECOND + SECONDS_AFTER, halvesAtSecond: HALVES_AT_SECOND };
    return { capacity, all: await runShop({ capacity, targetMs: TARGET_MS, signal, ...plan }) };
  }),
);
signal.throwIfAborted();
if (options.record !== undefined) writeFileSync(options.record, JSON.stringify(runs));
for (const { capacity, all } of runs) {
  const shop = `shop of ${capacity} units/s`;
  printSteady(
    shop,
    capacity,
    all.filter(({ second }) => second < HALVES_AT_SECOND),
  );
  if (!options.fixed) printHalving(shop, capacity, all);
}
