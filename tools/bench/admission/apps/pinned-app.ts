// A stock app, with its database, on a core of its own.
import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePort, urlOf } from "../../../programs/ports.ts";
import { childrenOf } from "../../../programs/usage.ts";
import type { AppDefinition } from "./catalogue.ts";
import { APP_CORE, moveToCore, STACK_CORE, withDescendants } from "./cores.ts";

export interface PinnedApp extends AsyncDisposable {
  definition: AppDefinition;
  workers: number;
  /** The app's own address. */
  url: string;
  /** The edge must listen here, because the app takes this to be its public address. */
  edgePort: number;
  pids: () => number[];
  /** A number that no earlier visitor had, so that no two use the same account. */
  nextVisitor: () => number;
}

/** Call it while this process has no other children. It leaves this process on the other core. */
export async function startPinnedApp(
  definition: AppDefinition,
  workers: number,
): Promise<PinnedApp> {
  await using started = new AsyncDisposableStack();
  const folder = started.use(await mkdtempDisposable(join(tmpdir(), "surgegate-bench-")));
  const edgePort = await freePort();

  await moveToCore(APP_CORE);
  const app = await definition.start({ dataDir: folder.path, workers, siteUrl: urlOf(edgePort) });
  started.defer(app.stop);
  await moveToCore(STACK_CORE);

  const children = childrenOf(process.pid).map(({ pid }) => pid);
  let visitors = 0;
  const running = started.move();
  return {
    definition,
    workers,
    url: app.url,
    edgePort,
    pids: () => withDescendants(children),
    nextVisitor: () => ++visitors,
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}
