// What a proxied request costs Envoy with the filter, against Envoy's own JWT check and limiter.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { compileFilter } from "../../../envoy-filter/compile.ts";
import { interleave, printRatio } from "../harness/rounds.ts";
import { passScript } from "./support/passes.ts";
import { requestsPerCpuSecond, setUpFilterBench } from "./support/envoys.ts";
import { cachingNativeFilters, plainWasmFilter, nativeFilters } from "./support/baselines.ts";

const ROUNDS = Number(process.env.ROUNDS ?? 15);

await using setup = await setUpFilterBench();
const script = await passScript(setup.folder, 5000);
const emptyWasm = join(setup.folder, "empty.wasm");
await writeFile(emptyWasm, await compileFilter("envoy-filter/assembly/test-modules/empty.ts"));

async function variant(filters?: object[] | "as rendered"): Promise<() => Promise<number>> {
  const envoy = await setup.startEnvoy(filters);
  return () => requestsPerCpuSecond(envoy, script);
}

const rates = await interleave(ROUNDS, {
  nativeFilters: await variant(nativeFilters),
  filter: await variant(),
  forwarding: await variant("as rendered"),
  bare: await variant([]),
  caching: await variant(cachingNativeFilters),
  empty: await variant(plainWasmFilter(emptyWasm)),
});

const against = {
  against: "jwt_authn + local_ratelimit",
  unit: "requests per CPU-second",
  baseline: rates.nativeFilters,
};
printRatio({ what: "the filter, 5,000 passes", ours: rates.filter, target: 1.15, ...against });
printRatio({ what: "ours with forwarded headers", ours: rates.forwarding, ...against });
printRatio({ what: "bare Envoy", ours: rates.bare, ...against });
printRatio({ what: "the rival with its token cache", ours: rates.caching, ...against });
printRatio({ what: "an empty Wasm filter", ours: rates.empty, ...against });
