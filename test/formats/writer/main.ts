// Has a release write one small fixture of every stored format. docs/reference/formats.md says when to run it.
//
//   node test/formats/writer/main.ts CHECKOUT FOLDER
//
// CHECKOUT is a built checkout of the release. FOLDER already holds the fixture's surgegate.yaml.
import { globSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { writeAdmitter } from "./admitter.ts";
import { writeBooksAndRedis, writeMysqlBooks } from "./budget.ts";
import { writeDeskAndLake } from "./reconcile.ts";
import { writeRoom } from "./room.ts";
import { setClock, WRITTEN_AT_MS } from "./clock.ts";

const [checkout, folder] = process.argv.slice(2).map((path) => resolve(path));
const release = (path) => import(join(checkout, path));

await writeBooksAndRedis(release, folder);
await writeMysqlBooks(release, folder);
// The clock moves only now, because a ledger whose clock differs from Redis's credits nothing.
setClock(WRITTEN_AT_MS);
await writeDeskAndLake(release, folder);
await writeAdmitter(release, folder);
await writeRoom(release, folder);

// Lock files hold no data. With `.origin` files, every checkout of a fixture would count as a
// restore.
for (const name of globSync(["**/*.lock", "**/*.origin", "**/.*.origin"], { cwd: folder })) {
  rmSync(join(folder, name));
}
