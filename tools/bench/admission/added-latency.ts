// The latency that workerd, Envoy and the filter add to a django-oscar page for a pass holder,
// against the same page asked of the shop directly. The two take turns, request by request.
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { invariant } from "../../../contracts/errors.ts";
import { stopSignal } from "../../../service/stop-signal.ts";
import { describeResponse, SiteClient, type Tokens } from "../../rehearsal/site-client.ts";
import { percentile } from "../../shared/statistics.ts";
import { interleave, printFigure } from "../harness/rounds.ts";
import { APPS } from "./apps/catalogue.ts";
import { DirectClient } from "./apps/clients.ts";
import { startPinnedApp } from "./apps/pinned-app.ts";
import { protect } from "./apps/protect.ts";

const PAGE = {
  method: "GET",
  path: "/catalogue/teapot_1/",
  headers: { accept: "text/html" },
  timeoutMs: 30_000,
};
const WORKERS = 2;
const WARM_UP_PAIRS = 100;
/** Requests start at least this far apart, which keeps one pass under its default limit. */
const SPACING_MS = 30;

const { values: options } = parseArgs({ options: { pairs: { type: "string", default: "2000" } } });
const signal = stopSignal();

function timerFor(site: SiteClient): () => Promise<number> {
  const tokens: Tokens = {};
  return async () => {
    const sentMs = performance.now();
    const answer = await site.send(PAGE, tokens);
    const ms = performance.now() - sentMs;
    invariant(answer.status === 200, `the page is served, but it ${describeResponse(answer)}`);
    tokens.pass = answer.pass ?? tokens.pass;
    await sleep(Math.max(1, SPACING_MS - ms), undefined, { signal });
    return ms;
  };
}

await using app = await startPinnedApp(APPS.oscar, WORKERS);
await using stack = await protect(
  { backend: app.url, routes: app.definition.routes },
  { edgePort: app.edgePort, signal },
);
const variants = {
  direct: timerFor(new DirectClient(app)),
  stack: timerFor(new SiteClient(stack.urls.edge)),
};
await interleave(WARM_UP_PAIRS, variants);
const times = await interleave(Number(options.pairs), variants);

for (const rank of [50, 99]) {
  const [direct, ours] = [percentile(times.direct, rank), percentile(times.stack, rank)];
  const both = `${ours.toFixed(1)} against ${direct.toFixed(1)} ms`;
  printFigure(
    `latency added to a django-oscar page at P${rank}`,
    `${(ours - direct).toFixed(1)} ms (${both}, ${(ours / direct).toFixed(2)}×)`,
  );
}
