// The filter's worst case: every request brings a pass that the worker has never seen.
// Also, whether Envoy's memory stays level while half a million of them go by.
import { Pool } from "undici";
import { invariant } from "../../../contracts/errors.ts";
import { cpuSeconds, residentBytes } from "../../programs/usage.ts";
import type { RunningEnvoy } from "../../stack/envoy.ts";
import { interleave, printFigure, printRatio } from "../harness/rounds.ts";
import { cookieOfNewPass } from "./support/passes.ts";
import { setUpFilterBench } from "./support/envoys.ts";
import { nativeFilters } from "./support/baselines.ts";

const CONNECTIONS = 32;

/** Returns the requests per CPU-second. */
async function sendNewPasses(envoy: RunningEnvoy, count: number): Promise<number> {
  const cookies = Array.from({ length: count }, cookieOfNewPass).values();
  const pool = new Pool(envoy.url);
  async function client(): Promise<void> {
    for (const cookie of cookies) {
      const request = { method: "GET", path: "/sale/item/42", headers: { cookie } } as const;
      const { statusCode, body } = await pool.request(request);
      await body.dump();
      invariant(statusCode === 200, `a new pass got ${statusCode}`);
    }
  }
  const before = cpuSeconds(envoy.pid);
  await Promise.all(Array.from({ length: CONNECTIONS }, client));
  await pool.close();
  return count / (cpuSeconds(envoy.pid) - before);
}

await using setup = await setUpFilterBench();
const [ours, theirs] = [await setup.startEnvoy(), await setup.startEnvoy(nativeFilters)];

// With the round of warm-up, the filter sees 100,000 passes here.
const rates = await interleave(49, {
  ours: () => sendNewPasses(ours, 2000),
  baseline: () => sendNewPasses(theirs, 2000),
});
const against = { against: "jwt_authn + local_ratelimit", unit: "requests per CPU-second" };
printRatio({ what: "the filter, every pass new", ...against, ...rates });

const megabytes = [residentBytes(ours.pid) / 1e6];
while (megabytes.length < 5) {
  await sendNewPasses(ours, 100_000);
  megabytes.push(residentBytes(ours.pid) / 1e6);
}
const figures = megabytes.map((size) => size.toFixed(1)).join(", ");
const met = Math.max(...megabytes) < 1.03 * Math.min(...megabytes);
printFigure("Envoy's memory after each 100,000 passes", `${figures} MB`, {
  text: "level, within 3%",
  met,
});
