import { CPU_QUERY } from "../demo-shop/signal.ts";
import { SLOW_ANSWERS } from "../demo-shop/storefront.ts";
import type { Progress } from "../rehearsal/load-generator.ts";
import { type Endpoint, readMetrics } from "../shared/api.ts";

interface ShopMetrics {
  /** From 0 to 1. */
  cpu: number;
  slowAnswers: number;
}

/** What happened in one second of the game day. */
export interface Sample extends ShopMetrics {
  /** When the second ended. A stalled load generator may skip a number. */
  second: number;
  latencyP99Ms: number;
  admitted: number;
  purchases: number;
  coreFailed: number;
}

/** A shop that cannot be scraped may be overloaded, so that second counts against the promise. */
const FAILED_SCRAPE: ShopMetrics = { cpu: 1, slowAnswers: 1 };

/** Collects the running totals of the load generator and the shop, and splits them into seconds. */
export class Sampler {
  readonly #shop: Endpoint;
  readonly #readings: { load: Progress; scrape: Promise<ShopMetrics | undefined> }[] = [];

  constructor(shop: Endpoint) {
    this.#shop = shop;
  }

  take(load: Progress): void {
    const scrape = readMetrics(this.#shop)
      .then((metric) => ({ cpu: metric(CPU_QUERY), slowAnswers: metric(SLOW_ANSWERS) }))
      .catch(() => undefined);
    this.#readings.push({ load, scrape });
  }

  async samples(): Promise<Sample[]> {
    const samples: Sample[] = [];
    let loadBefore = { admitted: 0, purchases: 0, coreFailed: 0 };
    let slowAnswersBefore = 0;
    for (const { load, scrape } of this.#readings) {
      const shop = await scrape;
      const inThisSecond = shop && { ...shop, slowAnswers: shop.slowAnswers - slowAnswersBefore };
      samples.push({
        second: load.second,
        latencyP99Ms: load.latencyP99Ms,
        admitted: load.admitted - loadBefore.admitted,
        purchases: load.purchases - loadBefore.purchases,
        coreFailed: load.coreFailed - loadBefore.coreFailed,
        ...(inThisSecond ?? FAILED_SCRAPE),
      });
      loadBefore = load;
      slowAnswersBefore = shop?.slowAnswers ?? slowAnswersBefore;
    }
    return samples;
  }
}
