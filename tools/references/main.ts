// `npm run references` writes the files that are generated from the code. A test checks for drift.
import { writeFile } from "node:fs/promises";
import { packageFile } from "../../service/package-file.ts";
import { generatedFiles } from "./files.ts";

for (const [path, text] of Object.entries(await generatedFiles())) {
  await writeFile(packageFile(path), text);
}
