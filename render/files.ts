import { join } from "node:path";
import type { LoadedConfig } from "../service/service.ts";
import { renderEnvoyFiles } from "./envoy/files.ts";
import { renderWorker } from "./worker.ts";

/** Every file that `surgegate render` writes, as its relative path and its contents. */
export async function renderFiles(loaded: LoadedConfig): Promise<[string, string | Uint8Array][]> {
  const worker = Object.entries(await renderWorker(loaded));
  return [
    ...worker.map(([name, contents]): [string, string] => [join("worker", name), contents]),
    ...Object.entries(await renderEnvoyFiles(loaded)),
  ];
}
