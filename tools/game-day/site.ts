// The site that the game day and the soak run.
import type { ConfigInput } from "../../contracts/config/config.ts";
import { CHECKOUT_UNITS } from "../../contracts/messages/filter.ts";
import type { LoadProfile } from "../rehearsal/plan.ts";
import { SHOP_ROUTES } from "../demo-shop/routes.ts";
import { CPU_LIMIT, CPU_QUERY } from "../demo-shop/signal.ts";

export const CAMPAIGN = "giveaway";
export const SHOP_CAPACITY = 120;

/**
 * A checkout waits up to 250 ms for its reward, and two dozen processes share this machine with
 * the load generator. So the latency target is loose, and the CPU limit is what limits the rate.
 */
export const LATENCY_TARGET_MS = 500;

export const VISIT = { pages: 4, visitMs: 6000, corePerSecond: 8 } satisfies Partial<LoadProfile>;

/** The arrivals a second that would use all of the shop. */
export const VISITORS_AT_CAPACITY = SHOP_CAPACITY / (VISIT.pages + CHECKOUT_UNITS);

/** The settings that events change while the site runs. */
export interface SiteSettings {
  budget: number;
  admitPerSecond: { start: number; fallback: number; max: number } | { fixed: number };
}

export const INITIAL_SETTINGS: SiteSettings = {
  budget: 100_000_000,
  admitPerSecond: { start: 4, fallback: 4, max: 100 },
};

/** The one campaign of a game day, on the demo shop or on django-oscar. */
export function campaignsWith(budget: number): ConfigInput["campaigns"] {
  return {
    [CAMPAIGN]: {
      currency: "JPY",
      budget,
      cashback: "20%",
      creditAfter: "0s",
      lottery: { oneIn: 40, max: 10_000 },
      maxUnbooked: 50_000,
    },
  };
}

export function siteConfig(
  { budget, admitPerSecond }: SiteSettings,
  prometheus: string,
): ConfigInput {
  const cpu = { name: "shop-cpu", prometheus, query: CPU_QUERY, limit: CPU_LIMIT, maxAge: "5s" };
  return {
    routes: SHOP_ROUTES,
    rooms: {
      sale: { campaign: CAMPAIGN, admitPerSecond },
    },
    targets: {
      latencyP99: `${LATENCY_TARGET_MS}ms`,
      visitLength: `${VISIT.visitMs}ms`,
      signals: [cpu],
    },
    campaigns: campaignsWith(budget),
  };
}
