import { DEADLINE_MS } from "./answers.ts";
import type { Dependencies } from "./dependencies.ts";

const RETRY_MS = 20;
const POLL_MS = 10;

/** What an attempt returns to be run again at once. */
export const AGAIN = Symbol("again");
/** What an attempt returns to be run again in a moment, because it waits for the ledger. */
export const NOT_YET = Symbol("not yet");

export type Attempt<Result> = Promise<Result | typeof AGAIN | typeof NOT_YET>;

/** Repeats an attempt until it gives a result. At the deadline it gives undefined, even if one is in flight. */
export function beforeDeadline<Result>(
  { clock, onFault }: Dependencies,
  attempt: () => Attempt<Result>,
): Promise<Result | undefined> {
  const { promise, resolve } = Promise.withResolvers<Result | undefined>();
  let isOver = false;
  const cancel = clock.after(DEADLINE_MS, () => {
    isOver = true;
    resolve(undefined);
  });

  async function run(): Promise<void> {
    if (isOver) return;
    try {
      const result = await attempt();
      if (result === AGAIN) return await run();
      if (result === NOT_YET) return void clock.after(POLL_MS, () => void run());
      cancel();
      resolve(result);
    } catch (error) {
      onFault(error);
      clock.after(RETRY_MS, () => void run());
    }
  }
  void run();
  return promise;
}
