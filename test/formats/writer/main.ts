// Has a release write one small fixture of every stored format. docs/formats.md says when to run it.
//
//   node test/formats/writer/main.ts CHECKOUT FOLDER
//
// CHECKOUT is a built checkout of the release. FOLDER already holds the fixture's surgegate.yaml.
import { join, resolve } from "node:path";
import { writeAdmitter } from "./admitter.ts";
import { writeBooksAndRedis, writeMysqlBooks } from "./budget.ts";
import { writeDeskAndLake } from "./reconcile.ts";
import { writeRoom } from "./room.ts";
import { setClock, WRITTEN_AT_MS } from "./clock.ts";

const [checkout, folder] = process.argv.slice(2).map((path) => resolve(path));
const release = (path) => import(join(checkout, path));

setClock(WRITTEN_AT_MS);
await writeBooksAndRedis(release, folder);
await writeMysqlBooks(release, folder);
await writeDeskAndLake(release, folder);
await writeAdmitter(release, folder);
await writeRoom(release, folder);
