import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { packageFile } from "../../service/package-file.ts";

/** Writes a file under dist/ in one step, since a test or a service may be reading it. */
export async function writeBuilt(name: string, contents: string | Uint8Array): Promise<void> {
  const file = packageFile(`dist/${name}`);
  const temporary = `${file}.${process.pid}`;
  await mkdir(dirname(file), { recursive: true });
  await writeFile(temporary, contents);
  await rename(temporary, file);
}
