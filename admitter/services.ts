// Polls the readiness of the ledger and of reconciliation. The admitter does not depend on them, but
// operators must hear when one is down.
import { messageOf } from "../contracts/errors.ts";
import type { PolledService } from "../contracts/messages/admitter.ts";
import { readinessSchema } from "../contracts/messages/readiness.ts";
import { joinUrl } from "../service/http/outgoing.ts";
import type { ServiceContext } from "../service/service.ts";
import { fetchJson } from "./fetch-json.ts";

const WATCHED = ["ledger", "reconcile"] as const;

export class Services {
  readonly #context: ServiceContext;
  readonly #polled = new Map<string, PolledService>();

  constructor(context: ServiceContext) {
    this.#context = context;
  }

  async #read(name: PolledService["name"], url: string, signal: AbortSignal): Promise<void> {
    try {
      const request = { url: joinUrl(url, "/readyz"), token: undefined, signal };
      const { checks } = await fetchJson(readinessSchema, request);
      const failingChecks = Object.keys(checks).filter((check) => !checks[check]);
      const lastSeenAt = new Date().toISOString();
      this.#polled.set(name, { name, lastSeenAt, problem: null, failingChecks });
    } catch (error) {
      const lastSeenAt = this.#polled.get(name)?.lastSeenAt ?? null;
      this.#polled.set(name, { name, lastSeenAt, problem: messageOf(error), failingChecks: [] });
    }
  }

  async poll(stopping: AbortSignal): Promise<void> {
    const reads = WATCHED.map(async (name) => {
      const url = this.#context.loaded().config[name]?.url;
      if (url !== undefined) await this.#read(name, url, stopping);
    });
    await Promise.all(reads);
  }

  /** The services that have an address in the config. */
  statuses(): PolledService[] {
    const { config } = this.#context.loaded();
    const unread = { lastSeenAt: null, problem: "it has not answered yet", failingChecks: [] };
    return WATCHED.filter((name) => config[name]?.url !== undefined).map(
      (name) => this.#polled.get(name) ?? { name, ...unread },
    );
  }
}
