// Tells the admitter what an operator did through this service's API, so that the console's
// Activity page has it whether the call came from the console or from a script.
import type { Config } from "../contracts/config/config.ts";
import type { NewAction } from "../contracts/messages/actions.ts";
import { messageOf } from "../contracts/errors.ts";
import { every, type Loop } from "./every.ts";
import type { Secrets } from "./secrets.ts";
import type { ServiceContext } from "./service.ts";
import { joinUrl, USER_AGENT } from "./http/outgoing.ts";

const RETRY_MS = 2000;
const TIMEOUT_MS = 3000;
const MAX_UNSENT = 1000;

type TimedAction = NewAction & { at: string };

/** One attempt, which is safe to repeat. It does nothing if the config has no admitter. */
export async function sendAction(
  action: TimedAction,
  { admitter }: Config,
  secrets: Secrets,
  stopping?: AbortSignal,
): Promise<void> {
  if (admitter === undefined) return;
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(joinUrl(admitter.url, "/v1/actions"), {
    method: "POST",
    headers: {
      authorization: `Bearer ${secrets.key("SURGEGATE_CONTROL_KEY")}`,
      "content-type": "application/json",
      "user-agent": USER_AGENT,
    },
    body: JSON.stringify(action),
    signal: stopping === undefined ? timeout : AbortSignal.any([stopping, timeout]),
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`the admitter answered ${response.status}`);
}

export class ActionReporter {
  readonly #context: ServiceContext;
  readonly #loop: Loop;
  /** Actions that the admitter has not acknowledged, oldest first. They are lost with the process. */
  readonly #unsent: TimedAction[] = [];
  #problem: string | undefined;

  constructor(context: ServiceContext) {
    this.#context = context;
    this.#loop = every(
      RETRY_MS,
      (stopping) => this.#sendAll(stopping),
      (error) => {
        const problem = messageOf(error);
        if (problem !== this.#problem) {
          context.log.warn({ problem }, "cannot tell the admitter of an action; retrying");
        }
        this.#problem = problem;
      },
    );
  }

  /** It returns at once, because the action must not wait for an admitter that is down. */
  report(action: NewAction): void {
    if (this.#unsent.length >= MAX_UNSENT) return;
    this.#unsent.push({ at: new Date().toISOString(), ...action });
    this.#loop.wake();
  }

  async #sendAll(stopping: AbortSignal): Promise<void> {
    for (let next = this.#unsent[0]; next !== undefined; next = this.#unsent[0]) {
      await sendAction(next, this.#context.loaded().config, this.#context.secrets, stopping);
      this.#unsent.shift();
      this.#problem = undefined;
    }
  }

  stop(): Promise<void> {
    return this.#loop.stop();
  }
}
