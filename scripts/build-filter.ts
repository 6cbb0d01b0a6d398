// Compiles envoy-filter/assembly/ to dist/filter.wasm.
import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { compileFilter } from "../envoy-filter/compile.ts";
import { packageFile } from "../service/package-file.ts";

const target = packageFile("dist/filter.wasm");
const draft = `${target}.${process.pid}`;
await mkdir(dirname(target), { recursive: true });
await writeFile(draft, await compileFilter("envoy-filter/assembly/index.ts"));
await rename(draft, target);
