import type { SignalConfig } from "../../contracts/config/targets.ts";
import type { SignalStatus } from "../../contracts/messages/admitter.ts";
import type { ServiceContext } from "../../service/service.ts";
import type { SignalReading } from "../law/inputs.ts";
import type { Credentials } from "./authentication.ts";
import { type Answer, readSignal, windowSeconds } from "./prometheus.ts";

type Latest = Answer & Pick<SignalStatus, "lastGoodAt">;

const PENDING: Latest = {
  health: "pending",
  value: null,
  problem: "it has not answered yet",
  lastGoodAt: null,
};

/** A signal whose query, server or tenant has changed does not inherit the old value. */
const keyOf = ({ name, prometheus, query, username, headers }: SignalConfig): string =>
  JSON.stringify([name, prometheus, query, username, headers]);

/** The latest answer of each configured signal. */
export class Signals {
  readonly #context: ServiceContext;
  readonly #credentials: Credentials;
  readonly #latest = new Map<string, Latest>();

  constructor(context: ServiceContext) {
    this.#context = context;
    this.#credentials = {
      token: context.secrets.optional("SURGEGATE_PROMETHEUS_TOKEN"),
      password: context.secrets.optional("SURGEGATE_PROMETHEUS_PASSWORD"),
    };
  }

  #configured(): SignalConfig[] {
    return this.#context.loaded().config.targets.signals;
  }

  #latestOf(signal: SignalConfig): Latest {
    return this.#latest.get(keyOf(signal)) ?? PENDING;
  }

  async poll(stopping: AbortSignal): Promise<void> {
    const reads = this.#configured().map(async (signal) => {
      const answer = await readSignal(signal, { ...this.#credentials, signal: stopping });
      if (stopping.aborted) return;
      const before = this.#latestOf(signal);
      const isGood = answer.health === "ok";
      if (answer.health !== before.health) {
        const fields = { signal: signal.name, health: answer.health, problem: answer.problem };
        this.#context.log[isGood ? "info" : "warn"](fields, "a signal's health changed");
      }
      const lastGoodAt = isGood ? new Date().toISOString() : before.lastGoodAt;
      this.#latest.set(keyOf(signal), { ...answer, lastGoodAt });
    });
    await Promise.all(reads);
  }

  readings(): SignalReading[] {
    return this.#configured().map((signal) => {
      const { name, limit, unit, query } = signal;
      const { value } = this.#latestOf(signal);
      return { name, query, limit, unit, value, windowSeconds: windowSeconds(query) };
    });
  }

  statuses(): SignalStatus[] {
    return this.#configured().map((signal) => {
      const { name, limit, unit } = signal;
      return { name, limit, unit, ...this.#latestOf(signal) };
    });
  }
}
