// A million joins in one workerd: memory and storage must stay level.
import { globSync, statSync } from "node:fs";
import { visitorPath } from "../../../contracts/messages/visitor.ts";
import { residentBytes } from "../../programs/usage.ts";
import { printFigure } from "../harness/rounds.ts";
import { drive, type Load } from "./support/drive.ts";
import { reportOf, startSurgegateWorker } from "./support/workers.ts";

const JOINS = 1_000_000;
const PARTS = 5;
/** Garbage collection makes memory rise and fall, so peaks are compared, and may differ by this factor. */
const MAX_GROWTH = 1.15;

await using ours = await startSurgegateWorker();
const load: Load = { method: "POST", path: visitorPath("sale", "tickets"), connections: 256 };
const peaksMb = Array.from({ length: PARTS }, () => 0);
const startedAtMs = performance.now();
let joined = 0;
while (joined < JOINS) {
  await drive(ours, load, 2);
  const part = Math.floor((joined / JOINS) * PARTS);
  peaksMb[part] = Math.max(peaksMb[part] ?? 0, Math.round(residentBytes(ours.pid) / 2 ** 20));
  joined = (await reportOf(ours)).totals.joined;
}

const seconds = Math.round((performance.now() - startedAtMs) / 1000);
printFigure("joined", `${joined.toLocaleString("en")} in ${seconds} s, with no failure`);
const [first = 0, ...later] = peaksMb;
printFigure("peak memory in each fifth", `${peaksMb.join(", ")} MB`, {
  text: "level",
  met: Math.max(...later) <= first * MAX_GROWTH,
});
const files = globSync(`${ours.folder}/**/*RoomObject/*.sqlite`);
const bytes = files.reduce((sum, file) => sum + statSync(file).size, 0);
printFigure("the room's database", `${Math.round(bytes / 1024)} KB`);
