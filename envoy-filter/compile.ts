import { dirname } from "node:path";
import asc from "assemblyscript/asc";

const FLAGS = [
  ["--enable", "simd"],
  // This runtime collects garbage only when told to: see assembly/host/garbage-collection.ts.
  ["--runtime", "minimal"],
  // Leaves out the allocator's checks of itself. Bounds are still checked.
  ["--noAssert"],
  // Envoy calls this export first, as it does for any WASI module.
  ["--exportStart", "_initialize"],
  ["--use", "abort=envoy-filter/assembly/abort/onAbort"],
].flat();

/** Compiles an entry file, given from the root of the checkout, to a module that Envoy can load. */
export async function compileFilter(entry: string, optimizeLevel = 3): Promise<Uint8Array> {
  let wasm: Uint8Array | undefined;
  const files = [entry, "--baseDir", dirname(import.meta.dirname), "--outFile", "module.wasm"];
  const { error } = await asc.main([...files, ...FLAGS, "--optimizeLevel", String(optimizeLevel)], {
    stderr: process.stderr,
    writeFile: (_name, contents) => {
      if (contents instanceof Uint8Array) wasm = contents;
    },
  });
  if (wasm === undefined) throw new Error(`${entry} does not compile`, { cause: error });
  return wasm;
}
