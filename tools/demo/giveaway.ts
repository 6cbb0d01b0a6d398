// The demo's promotion and load, sized to run in two minutes on the machine at hand.
import { availableParallelism } from "node:os";
import type { ConfigInput } from "../../contracts/config/config.ts";
import type { LoadProfile } from "../rehearsal/plan.ts";
import { SHOP_ROUTES } from "../demo-shop/routes.ts";

const CAMPAIGN = "giveaway";

export interface Giveaway {
  load: LoadProfile;
  /** The shop's capacity, in units a second. */
  capacity: number;
  budget: number;
  config: ConfigInput;
}

const VISIT_SECONDS = 4;

export function planGiveaway(seed: number): Giveaway {
  // Every part is one process, so cores beyond the fourth add little.
  const scale = Math.min(availableParallelism(), 4) / 2;
  const budget = 400_000 * scale;
  return {
    capacity: 300 * scale,
    budget,
    // A visit is nine units, so the surge asks for three times the shop's capacity.
    load: {
      seed,
      phases: [
        { seconds: 6, visitorsPerSecond: 6 * scale },
        { seconds: 2, visitorsPerSecond: 50 * scale },
        { seconds: 8, visitorsPerSecond: 100 * scale },
      ],
      corePerSecond: 15 * scale,
      pages: 4,
      visitMs: VISIT_SECONDS * 1000,
    },
    config: {
      version: 1,
      routes: SHOP_ROUTES,
      // As in the reference config. The default rates suit a far smaller site than this shop.
      rooms: { sale: { campaign: CAMPAIGN, admitPerSecond: { min: 1, start: 10 } } },
      targets: { latencyP99: "40ms", visitLength: `${VISIT_SECONDS}s` },
      campaigns: {
        [CAMPAIGN]: {
          currency: "JPY",
          budget,
          cashback: "20%",
          lottery: { oneIn: 40, max: 100_000 },
          maxPerPayment: 100_000,
        },
      },
    },
  };
}
