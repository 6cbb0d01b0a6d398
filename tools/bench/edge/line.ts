// Joins and status polls, against a hello Worker.
import { visitorPath } from "../../../contracts/messages/visitor.ts";
import { printFigure } from "../harness/rounds.ts";
import { compare, type Load } from "./support/drive.ts";
import {
  reportOf,
  startBaselineWorker,
  startSurgegateWorker,
  takeTickets,
} from "./support/workers.ts";

await using ours = await startSurgegateWorker();
await using baseline = await startBaselineWorker('new Response("hello")');

async function measure(what: string, load: Load, maxCalls: number, target?: number): Promise<void> {
  const { calls: before = 0 } = await reportOf(ours);
  const requests = await compare({ what, against: "a hello Worker", target, ours, baseline, load });
  const { calls: after = 0 } = await reportOf(ours);
  const calls = (1000 * (after - before)) / requests;
  const goal = { text: `at most ${maxCalls}`, met: calls <= maxCalls };
  printFigure("  room calls per 1,000", calls.toFixed(2), goal);
}

const joins: Load = { method: "POST", path: visitorPath("sale", "tickets"), connections: 256 };
await measure("joins", joins, 20, 0.4);

const cookies = (await takeTickets(ours, 50_000)).map(
  (ticket) => `surgegate_ticket_sale=${ticket}`,
);
const polls: Load = { method: "GET", path: visitorPath("sale", "status"), connections: 64 };
await measure("polls of 5,000 tickets", { ...polls, cookies: cookies.slice(0, 5000) }, 1, 0.6);
// More tickets than an isolate caches, so every signature is checked.
await measure("polls of 50,000 tickets", { ...polls, cookies }, 1, 0.6);
