// The real stack in front of a benchmark's backend.
import { mkdtempDisposable, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stringify } from "yaml";
import type { ConfigInput } from "../../../../contracts/config/config.ts";
import { type Stack, startStack } from "../../../stack/stack.ts";
import { ROOM } from "./catalogue.ts";

/** Starts with nothing learned. The room has default settings, unless `config` gives it others. */
export async function protect(
  config: ConfigInput,
  { edgePort, signal }: { edgePort?: number; signal: AbortSignal },
): Promise<Stack & AsyncDisposable> {
  await using started = new AsyncDisposableStack();
  const folder = started.use(await mkdtempDisposable(join(tmpdir(), "surgegate-bench-")));
  const file = join(folder.path, "surgegate.yaml");
  await writeFile(file, stringify({ rooms: { [ROOM]: {} }, ...config }));
  const stack = await startStack({
    config: file,
    dataDir: join(folder.path, "data"),
    ports: { edge: edgePort },
    onCrash: console.error,
    signal,
  });
  started.defer(() => stack.stop());
  const running = started.move();
  return { ...stack, [Symbol.asyncDispose]: () => running.disposeAsync() };
}
