// Whether a request costs more while 5,000 others wait for the backend, as they do in a surge.
import { setTimeout as sleep } from "node:timers/promises";
import { Pool } from "undici";
import { invariant } from "../../../contracts/errors.ts";
import { interleave, printRatio } from "../harness/rounds.ts";
import { cookieOfNewPass, passScript } from "./support/passes.ts";
import { requestsPerCpuSecond, setUpFilterBench } from "./support/envoys.ts";

const OPEN = 5000;
const AT_A_TIME = 250;

// The rendered routes end a gated request after a minute without an answer, so the rounds are few.
const ROUNDS = 17;

await using setup = await setUpFilterBench();
const script = await passScript(setup.folder, 5000);
const [idle, loaded] = [await setup.startEnvoy(), await setup.startEnvoy()];

await using stack = new AsyncDisposableStack();
const pool = stack.adopt(new Pool(loaded.url), (it) => it.destroy());
const giveUpMs = performance.now() + 30_000;
for (let sent = 1; sent <= OPEN; sent++) {
  const headers = { cookie: cookieOfNewPass() };
  pool.request({ method: "GET", path: "/sale/hold", headers }).catch(() => "ended with the pool");
  while (sent % AT_A_TIME === 0 && setup.held() < sent) {
    invariant(performance.now() < giveUpMs, `only ${setup.held()} requests opened; see ulimit -n`);
    await sleep(10);
  }
}

const rates = await interleave(ROUNDS, {
  ours: () => requestsPerCpuSecond(loaded, script),
  baseline: () => requestsPerCpuSecond(idle, script),
});
invariant(setup.held() === OPEN, `only ${setup.held()} requests stayed open`);
const against = { against: "the filter with none open", unit: "requests per CPU-second" };
printRatio({ what: "the filter, 5,000 requests open", target: 0.95, ...against, ...rates });
