// Keeps workerd running. It exits when, for example, it runs out of file descriptors.
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "../service/log.ts";
import { startWorkerd, type WorkerdOptions, type WorkerdProcess } from "./workerd-process.ts";

const RESTART_DELAY_MS = 200;

export interface Supervisor extends AsyncDisposable {
  isRunning(): boolean;
  restarts(): number;
}

/** Throws if the first start fails. Later starts are tried until one succeeds. */
export async function superviseWorkerd(options: WorkerdOptions, log: Logger): Promise<Supervisor> {
  let current: WorkerdProcess | undefined = await startWorkerd(options);
  let restarts = 0;
  const stopping = Promise.withResolvers<undefined>();
  let isStopping = false;

  async function restart(): Promise<WorkerdProcess | undefined> {
    await sleep(RESTART_DELAY_MS);
    if (isStopping) return undefined;
    restarts++;
    return startWorkerd(options).catch((error: unknown) => {
      log.error({ err: error }, "workerd could not be started again");
      return undefined;
    });
  }

  async function keepRunning(): Promise<void> {
    for (;;) {
      const cause = await Promise.race([current?.ended, stopping.promise]);
      if (isStopping) return current?.stop();
      if (cause !== undefined) log.error({ cause }, "workerd ended, and is started again");
      current = undefined;
      current = await restart();
    }
  }

  const running = keepRunning();
  return {
    isRunning: () => current !== undefined,
    restarts: () => restarts,
    [Symbol.asyncDispose]: () => {
      isStopping = true;
      stopping.resolve(undefined);
      return running;
    },
  };
}
