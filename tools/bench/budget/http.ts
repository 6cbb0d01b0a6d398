// The sidecar's HTTP API against a hello hono server. No ledger runs, since it would take one of the
// two cores: `sustained.ts` measures the two together.
import { join } from "node:path";
import { invariant } from "../../../contracts/errors.ts";
import { answersOk, startChild } from "../../programs/child.ts";
import { freePort } from "../../programs/ports.ts";
import { cpuSeconds } from "../../programs/usage.ts";
import { median } from "../../shared/statistics.ts";
import { interleave, printFigure, printRatio } from "../harness/rounds.ts";
import { wrk } from "../harness/wrk.ts";
import { campaignsNamed, headers, ONE_CAP, setUp } from "./support/setup.ts";

const ROUNDS = 5;
const LOAD = { connections: 128, seconds: 3 };

await using setup = await setUp(campaignsNamed(ROUNDS + 1, ONE_CAP));
const sidecar = await setup.serve("sidecar");
const port = await freePort();
const helloUrl = `http://127.0.0.1:${port}/`;
const args = [join(import.meta.dirname, "support/hello.ts"), String(port)];
const hello = setup.own(
  await startChild({ name: "hello", file: process.execPath, args, isReady: answersOk(helloUrl) }),
);

const micros = { hello: [] as number[], ours: [] as number[] };
let round = 0;
const rates = await interleave(ROUNDS, {
  hello: async () => {
    const before = cpuSeconds(hello.pid);
    const { requests, perSecond } = await wrk({ url: helloUrl, ...LOAD });
    micros.hello.push((1e6 * (cpuSeconds(hello.pid) - before)) / requests);
    return perSecond;
  },
  ours: async () => {
    const campaign = `round-${round++}`;
    const { rewardService } = await setup.open(campaign);
    const url = `${sidecar.url}/v1/campaigns/${campaign}/rewards`;
    const script = join(import.meta.dirname, "support/rewards.lua");
    const before = cpuSeconds(sidecar.pid);
    const { requests, perSecond, failures } = await wrk({ url, headers, script, ...LOAD });
    micros.ours.push((1e6 * (cpuSeconds(sidecar.pid) - before)) / requests);
    invariant(failures === 0, "every request is answered");
    // A `pending` is a 200 too, and must not count.
    const grants = ((await rewardService.status())?.granted ?? 0) / 500;
    return perSecond * Math.min(1, grants / requests);
  },
});

const comparison = { against: "a hello hono server", unit: "requests/s", target: 0.5 };
printRatio({ what: "rewards over HTTP", ours: rates.ours, baseline: rates.hello, ...comparison });
const [ours, theirs] = [micros.ours, micros.hello].map((all) => median(all).toFixed(1));
printFigure("  Node's CPU for a request", `${ours} µs against ${theirs} µs`);
