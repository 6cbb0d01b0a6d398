// A healthy backend whose payments take 1.5 s at any load, behind the real stack with only routes in
// the config. It has room for everyone, so nobody should have to wait. `--trace FILE` keeps each second.
import { once } from "node:events";
import { createServer } from "node:http";
import { parseArgs } from "node:util";
import { sumOf } from "../../../admitter/index.ts";
import type { ConfigInput } from "../../../contracts/config/config.ts";
import { stopSignal } from "../../../service/stop-signal.ts";
import { freePort, urlOf } from "../../programs/ports.ts";
import { parseScript } from "../../rehearsal/script/parse.ts";
import type { Script } from "../../rehearsal/script/schema.ts";
import { printFigure } from "../harness/rounds.ts";
import { ROOM } from "./apps/catalogue.ts";
import { playCrowd } from "./apps/crowd.ts";
import { losses, percent } from "./apps/figures.ts";
import { protect } from "./apps/protect.ts";
import { traceTo } from "./apps/trace.ts";

const VISITORS_PER_SECOND = 20;
const PAGE_MS = 5;
const PAYMENT_MS = 1500;
const ONE_PAYER_IN = 5;
const PAYMENTS_FROM_MS = 30_000;
const SETTLE_SECONDS = 90;
const NEARLY_ALL = 0.95;

const ROUTES: ConfigInput["routes"] = [
  { path: "/pay", class: "checkout", room: ROOM },
  { path: "/*", class: "browse", room: ROOM },
];
const PAGES = [{ path: "/" }, { path: "/catalogue" }, { path: "/product" }, { path: "/basket" }];
const scriptOf = (steps: object[]): Script => parseScript("visit", JSON.stringify({ steps }), {});
const browsing = scriptOf(PAGES);
const paying = scriptOf([...PAGES, { path: "/pay", method: "POST" }]);

const { values: options } = parseArgs({
  options: { seconds: { type: "string", default: "150" }, trace: { type: "string" } },
});
const signal = stopSignal();

const port = await freePort();
await using backend = createServer((request, response) => {
  setTimeout(() => response.end("ok"), request.url === "/pay" ? PAYMENT_MS : PAGE_MS);
});
await once(backend.listen(port, "127.0.0.1"), "listening");
await using stack = await protect({ backend: urlOf(port), routes: ROUTES }, { signal });

const { seconds, stats } = await playCrowd(stack, {
  seconds: Number(options.seconds),
  visitorsPerSecond: VISITORS_PER_SECOND,
  thinkMs: 2000,
  visitOf(plan) {
    const pays = plan.atMs >= PAYMENTS_FROM_MS && plan.number % ONE_PAYER_IN === 0;
    return { plan, script: pays ? paying : browsing };
  },
  onSecond: traceTo(options.trace, { case: "slow payments" }),
  signal,
});

/** Of the visitors who came after `fromSecond`, how many were let in without taking a ticket. */
function walkIns(fromSecond: number): { figure: string; share: number } {
  const arrived = sumOf(seconds.slice(fromSecond), (second) => second.arrived);
  const walkedIn = stats.line.filter(
    ({ askedMs, ticketedMs }) => askedMs >= fromSecond * 1000 && ticketedMs === undefined,
  ).length;
  const share = walkedIn / arrived;
  return { figure: `${percent(share)} (${walkedIn} of ${arrived})`, share };
}

printFigure("walked in, over the whole run", walkIns(0).figure);
if (seconds.length > SETTLE_SECONDS) {
  const { figure, share } = walkIns(SETTLE_SECONDS);
  const target = { text: percent(NEARLY_ALL), met: share >= NEARLY_ALL };
  printFigure(`walked in after ${SETTLE_SECONDS} s`, figure, target);
}
const { lost, admitted } = losses(seconds);
printFigure("admitted visitors lost", `${lost} of ${admitted}`, { text: "none", met: lost === 0 });
