// Writes one small fixture of every stored format, with the code of this checkout. Run it for each
// release as `node test/formats/writer/main.ts FOLDER`, as docs/reference/formats.md describes.
import { globSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { writeAdmitter } from "./admitter.ts";
import { writeBooksAndRedis, writeMysqlBooks } from "./budget.ts";
import { writeDeskAndLake } from "./reconcile.ts";
import { writeRoom } from "./room.ts";
import { writeWorker } from "./worker.ts";
import { setClock, WRITTEN_AT_MS } from "./clock.ts";

const folder = resolve(process.argv[2]);

await writeBooksAndRedis(folder);
await writeMysqlBooks(folder);
// The clock moves only now, because a ledger whose clock differs from Redis's credits nothing.
setClock(WRITTEN_AT_MS);
await writeDeskAndLake(folder);
await writeAdmitter(folder);
await writeRoom(folder);
await writeWorker(folder);

// Lock files hold no data. With `.origin` files, every checkout of a fixture would count as a
// restore.
for (const name of globSync(["**/*.lock", "**/*.origin", "**/.*.origin"], { cwd: folder })) {
  rmSync(join(folder, name));
}
