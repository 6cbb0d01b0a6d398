// Thousands of open streams and sockets: how soon all receive a notice, and what happens past the limit.
import { get } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "undici";
import { visitorPath } from "../../../contracts/messages/visitor.ts";
import { TICKET_HEADER } from "../../../contracts/tokens/pass.ts";
import { cpuSeconds, openFiles, residentBytes } from "../../programs/usage.ts";
import { printFigure } from "../harness/rounds.ts";
import {
  command,
  forMany,
  type RunningWorker,
  startSurgegateWorker,
  takeTickets,
} from "./support/workers.ts";

const CONNECTIONS = 5000;
/** More than workerd could hold at a limit of 20,000 open files. */
const TOO_MANY = 11_000;
const NOTICES = 5;
const GIVE_UP_MS = 30_000;

/** Resolves to whether the connection was accepted. */
type Connect = (url: string, ticket: string, onMessage: (text: string) => void) => Promise<boolean>;

const openSocket: Connect = (url, ticket, onMessage) =>
  new Promise((resolve) => {
    const headers = { [TICKET_HEADER]: ticket };
    const socket = new WebSocket(url + visitorPath("sale", "socket"), { headers });
    socket.onopen = () => resolve(true);
    socket.onerror = () => resolve(false);
    socket.onmessage = ({ data }) => onMessage(String(data));
  });

const openStream: Connect = (url, ticket, onMessage) =>
  new Promise((resolve) => {
    const options = { headers: { [TICKET_HEADER]: ticket }, agent: false };
    const request = get(url + visitorPath("sale", "events"), options, (response) => {
      response.setEncoding("utf8").on("data", onMessage);
      resolve(response.statusCode === 200);
    });
    request.on("error", () => resolve(false));
  });

async function measure(name: string, connect: Connect, ours: RunningWorker): Promise<void> {
  const tickets = await takeTickets(ours, TOO_MANY);
  let notice = "no notice yet";
  const informed = new Set<number>();
  const open = (index: number): Promise<boolean> =>
    connect(ours.url, tickets.at(-1 - index) ?? "", (text) => {
      if (text.includes(notice)) informed.add(index);
    });
  const held = (await forMany(CONNECTIONS, open)).filter(Boolean).length;

  const delaysMs: number[] = [];
  const cpuBefore = cpuSeconds(ours.pid);
  for (let round = 0; round < NOTICES; round++) {
    // Notices are pushed once a second, so each round is sent at a different offset within the second.
    await sleep(1000 + (round * 1000) / NOTICES);
    notice = `notice ${round}`;
    informed.clear();
    const sentAtMs = performance.now();
    await command(ours, { action: "notice", text: notice });
    while (informed.size < held && performance.now() < sentAtMs + GIVE_UP_MS) await sleep(10);
    delaysMs.push(Math.round(performance.now() - sentAtMs));
  }
  const memory = `${Math.round(residentBytes(ours.pid) / 2 ** 20)} MB`;
  printFigure(`${held} ${name} (${memory}) all hear a notice in`, `${delaysMs.join(", ")} ms`, {
    text: "2 s",
    met: held === CONNECTIONS && Math.max(...delaysMs) <= 2000,
  });

  const cpuEach = (cpuSeconds(ours.pid) - cpuBefore) / NOTICES;
  printFigure("  workerd's CPU for each, with the wait before it", `${cpuEach.toFixed(2)} s`);

  const more = await forMany(TOO_MANY - CONNECTIONS, (index) => open(CONNECTIONS + index));
  const refused = more.filter((accepted) => !accepted).length;
  const headers = { [TICKET_HEADER]: tickets[0] ?? "" };
  const poll = await fetch(ours.url + visitorPath("sale", "status"), { headers });
  // Reading its files fails if workerd has been restarted.
  const figure = `${refused} sent to polling; the same workerd has ${openFiles(ours.pid)} files open`;
  printFigure(`  of ${TOO_MANY}`, figure, { text: "polls still answered", met: poll.ok });
}

for (const [name, connect] of Object.entries({ WebSockets: openSocket, streams: openStream })) {
  await using ours = await startSurgegateWorker();
  await measure(name, connect, ours);
}
