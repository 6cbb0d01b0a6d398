// Our Worker and its baselines, each in a workerd of its own, reached on the direct socket.
import { randomBytes } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { renderWorker } from "../../../../render/worker.ts";
import { configSchema } from "../../../../contracts/config/config.ts";
import { invariant } from "../../../../contracts/errors.ts";
import {
  type RoomCommand,
  roomControlPath,
  type RoomReport,
  roomReportSchema,
} from "../../../../contracts/messages/room.ts";
import { visitorPath, type VisitorStatus } from "../../../../contracts/messages/visitor.ts";
import { OBJECT_CLASSES } from "../../../../edge-worker/index.ts";
import { startEdge } from "../../../stack/edge.ts";

const AT_ONCE = 500;

export const PASS_KEY = { id: "bench", secret: randomBytes(32).toString("hex") };
export const secrets = {
  SURGEGATE_PASS_KEYS: `${PASS_KEY.id}:${PASS_KEY.secret}`,
  SURGEGATE_CONTROL_KEY: randomBytes(32).toString("hex"),
};

export interface RunningWorker extends AsyncDisposable {
  url: string;
  /** The process id of its workerd. */
  pid: number;
  /** A scratch folder, which is deleted when the Worker stops. */
  folder: string;
}

function childPids(): number[] {
  const list = readFileSync(`/proc/self/task/${process.pid}/children`, "utf8");
  return list.trim().split(" ").map(Number);
}

async function run(files: Record<string, string>): Promise<RunningWorker> {
  const folder = mkdtempSync(join(tmpdir(), "surgegate-bench-"));
  const before = childPids();
  const edge = await startEdge({ files, secrets, dataDir: folder });
  const pid = childPids().find((child) => !before.includes(child));
  invariant(pid !== undefined, "workerd is a child of this process");
  return {
    url: edge.url,
    pid,
    folder,
    async [Symbol.asyncDispose]() {
      await edge.stop();
      rmSync(folder, { recursive: true });
    },
  };
}

/** A Worker whose `fetch(request)` returns this expression. */
export function startBaselineWorker(expression: string): Promise<RunningWorker> {
  const classes = Object.values(OBJECT_CLASSES).map((name) => `export class ${name} {}`);
  const source = `export default { fetch: (request) => ${expression} };\n${classes.join("\n")}`;
  return run({ "worker.js": source });
}

/** Our Worker with the reference routes, and by default a room so slow that its line only grows. */
export async function startSurgegateWorker(
  origin?: string,
  admitPerSecond = 1,
): Promise<RunningWorker> {
  const config = configSchema.parse({
    edge: { origin },
    routes: [
      { path: "/pay/*", class: "core" },
      { path: "/sale/checkout", class: "checkout", room: "sale" },
      { path: "/sale/*", class: "browse", room: "sale" },
    ],
    rooms: { sale: { admitPerSecond: { fixed: admitPerSecond }, claimWindow: "1h" } },
  });
  return run(await renderWorker({ config, directory: ".", version: "bench" }));
}

export async function command(ours: RunningWorker, roomCommand: RoomCommand): Promise<RoomReport> {
  const response = await fetch(ours.url + roomControlPath("sale", "commands"), {
    method: "POST",
    headers: { authorization: `Bearer ${secrets.SURGEGATE_CONTROL_KEY}` },
    body: JSON.stringify(roomCommand),
  });
  return roomReportSchema.parse(await response.json());
}

export function reportOf(ours: RunningWorker): Promise<RoomReport> {
  return command(ours, { action: "resume" });
}

/** Runs a job for each index, a few hundred at a time. */
export async function forMany<Result>(
  count: number,
  job: (index: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  while (results.length < count) {
    const length = Math.min(AT_ONCE, count - results.length);
    const jobs = Array.from({ length }, (_, index) => job(results.length + index));
    results.push(...(await Promise.all(jobs)));
  }
  return results;
}

export function takeTickets(ours: RunningWorker, count: number): Promise<string[]> {
  return forMany(count, async () => {
    const response = await fetch(ours.url + visitorPath("sale", "tickets"), { method: "POST" });
    const { ticket } = (await response.json()) as VisitorStatus;
    invariant(typeof ticket === "string", `a join was answered with ${response.status}`);
    return ticket;
  });
}
