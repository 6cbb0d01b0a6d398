// One demo shop behind the whole stack, under more load than it can serve.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stringify } from "yaml";
import { type HistoryPoint, historySchema } from "../../../../contracts/messages/admitter.ts";
import { CHECKOUT_UNITS } from "../../../../contracts/messages/filter.ts";
import { generateLoad } from "../../../rehearsal/load-generator.ts";
import { SHOP_ROUTES } from "../../../demo-shop/routes.ts";
import { CPU_LIMIT } from "../../../demo-shop/signal.ts";
import { startStack } from "../../../stack/stack.ts";

const PAGES = 7;
const VISIT_MS = 90_000;
/** The share of the shop's capacity that core payments use. */
const CORE_SHARE = 0.02;
/** Visitors arrive at this multiple of the highest rate that the shop can take. */
const OVERLOAD_FACTOR = 1.2;

export interface ShopRun {
  capacity: number;
  seconds: number;
  targetMs: number;
  /** Without it, the control law sets the rate, with default settings. */
  fixedRate?: number;
  halvesAtSecond?: number;
  signal: AbortSignal;
}

export type ShopSecond = HistoryPoint & { second: number };

/** The shop's CPU is its load over its capacity, so no higher fixed rate can hold the CPU target. */
export function highestRate(capacity: number): number {
  return (capacity * (CPU_LIMIT - CORE_SHARE)) / (PAGES + CHECKOUT_UNITS);
}

function configFor({ fixedRate, targetMs }: ShopRun): string {
  return stringify({
    routes: SHOP_ROUTES,
    targets: { latencyP99: `${targetMs}ms` },
    rooms: { sale: fixedRate === undefined ? {} : { admitPerSecond: { fixed: fixedRate } } },
  });
}

/** What the admitter recorded in each second of the run. */
export async function runShop(run: ShopRun): Promise<ShopSecond[]> {
  const { capacity, seconds, halvesAtSecond, signal } = run;
  await using cleanUp = new AsyncDisposableStack();
  const folder = await mkdtemp(join(tmpdir(), "surgegate-bench-"));
  cleanUp.defer(() => rm(folder, { recursive: true, force: true }));
  const config = join(folder, "surgegate.yaml");
  await writeFile(config, configFor(run));
  const options = { config, dataDir: join(folder, "data"), shopCapacity: capacity, signal };
  const stack = await startStack(options);
  cleanUp.defer(() => stack.stop());

  const { urls, secrets } = stack;
  const headers = { authorization: `Bearer ${secrets.token}`, "content-type": "application/json" };
  if (halvesAtSecond !== undefined) {
    const halve = {
      method: "PUT",
      headers,
      body: JSON.stringify({ unitsPerSecond: capacity / 2 }),
    };
    const timer = setTimeout(
      () => void fetch(`${urls.backend}/lab/capacity`, halve),
      halvesAtSecond * 1000,
    );
    cleanUp.defer(() => clearTimeout(timer));
  }
  const startMs = Date.now();
  await generateLoad({
    url: urls.edge,
    seed: capacity,
    phases: [{ seconds, visitorsPerSecond: OVERLOAD_FACTOR * highestRate(capacity) }],
    corePerSecond: CORE_SHARE * capacity,
    pages: PAGES,
    visitMs: VISIT_MS,
    drainSeconds: 0,
    signal,
  });
  const answer = await fetch(`${urls.admitter}/v1/history?afterMs=${startMs}`, { headers });
  const { points } = historySchema.parse(await answer.json());
  return points.map((point) => ({ ...point, second: (point.atMs - startMs) / 1000 }));
}
