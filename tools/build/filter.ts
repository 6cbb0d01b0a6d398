// Compiles envoy-filter/assembly/ to dist/filter.wasm.
import { compileFilter } from "../../envoy-filter/compile.ts";
import { writeBuilt } from "./write-built.ts";

await writeBuilt("filter.wasm", await compileFilter("envoy-filter/assembly/index.ts"));
