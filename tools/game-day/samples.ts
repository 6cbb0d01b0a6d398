import { type Endpoint, readMetrics } from "../shared/api.ts";
import type { Progress } from "../rehearsal/load-generator.ts";
import { CPU_QUERY } from "../demo-shop/signal.ts";
import { SLOW_ANSWERS } from "../demo-shop/storefront.ts";

/** One second of the day. */
export interface Sample {
  /** When it ended. A busy machine may skip one. */
  second: number;
  latencyP99Ms: number;
  admitted: number;
  purchases: number;
  coreFailed: number;
  /** The shop's own figures. CPU is from 0 to 1. */
  cpu: number;
  slowAnswers: number;
}

/** Takes the crowd's and the shop's running totals, and gives what each second added. */
export class Sampler {
  readonly #shop: Endpoint;
  readonly #totals: Promise<Sample | undefined>[] = [];

  constructor(shop: Endpoint) {
    this.#shop = shop;
  }

  take(crowd: Progress): void {
    const reading = readMetrics(this.#shop).then(
      (metric) => ({ ...crowd, cpu: metric(CPU_QUERY), slowAnswers: metric(SLOW_ANSWERS) }),
      () => undefined,
    );
    this.#totals.push(reading);
  }

  async samples(): Promise<Sample[]> {
    const totals = (await Promise.all(this.#totals)).filter((total) => total !== undefined);
    return totals.map((now, index) => {
      const added = (key: keyof Sample): number => now[key] - (totals[index - 1]?.[key] ?? 0);
      return {
        second: now.second,
        latencyP99Ms: now.latencyP99Ms,
        admitted: added("admitted"),
        purchases: added("purchases"),
        coreFailed: added("coreFailed"),
        cpu: now.cpu,
        slowAnswers: added("slowAnswers"),
      };
    });
  }
}
