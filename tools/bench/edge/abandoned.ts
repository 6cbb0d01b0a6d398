// Live visitors behind 100,000 abandoned tickets, in workerd and in real time.
import { setTimeout as sleep } from "node:timers/promises";
import { visitorPath, type VisitorStatus } from "../../../contracts/messages/visitor.ts";
import { TICKET_HEADER } from "../../../contracts/tokens/pass.ts";
import { printFigure } from "../harness/rounds.ts";
import { drive } from "./support/drive.ts";
import { command, forMany, reportOf, startSurgegateWorker } from "./support/workers.ts";

const ABANDONED = 100_000;
const LIVE = 500;
const RATE = 20;
const GIVE_UP_SECONDS = 300;

type Reply = VisitorStatus & { pass?: string };

await using ours = await startSurgegateWorker(undefined, RATE);

async function call(name: "tickets" | "status" | "pass", ticket: string | null): Promise<Reply> {
  const response = await fetch(ours.url + visitorPath("sale", name), {
    method: name === "status" ? "GET" : "POST",
    headers: ticket === null ? {} : { [TICKET_HEADER]: ticket },
  });
  return (await response.json()) as Reply;
}

// The room is paused meanwhile, so that all the abandoned tickets are ahead at the start.
await command(ours, { action: "pause" });
while ((await command(ours, { action: "pause" })).waiting < ABANDONED) {
  await drive(ours, { method: "POST", path: visitorPath("sale", "tickets"), connections: 256 }, 1);
}
const { waiting } = await reportOf(ours);
const startedAtMs = performance.now();
const secondsSinceStart = (): number => (performance.now() - startedAtMs) / 1000;

/** Joins, polls as the waiting page does, and returns when the visitor got in. */
async function visit(): Promise<number> {
  let status = await call("tickets", null);
  const { ticket } = status;
  while (status.pass === undefined && secondsSinceStart() < GIVE_UP_SECONDS) {
    await sleep(status.retryAfterSeconds * (1000 + 250 * Math.random()));
    if (status.state !== "called") status = await call("status", ticket);
    if (status.state === "called") status = await call("pass", ticket);
  }
  return secondsSinceStart();
}

const times = await forMany(LIVE, visit);
const [first, last] = [Math.min(...times), Math.max(...times)];
printFigure(
  `first live visitor behind ${waiting.toLocaleString("en")} abandoned tickets`,
  `in after ${first.toFixed(0)} s`,
  { text: "90 s", met: first <= 90 },
);
const shareOfRate = (await reportOf(ours)).totals.admitted / (last - first) / RATE;
printFigure("  admissions from then on, against the rate", `${(100 * shareOfRate).toFixed(0)}%`, {
  text: "90%",
  met: shareOfRate >= 0.9,
});
