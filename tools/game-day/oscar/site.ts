// The config of the day on django-oscar, before and after the upgrade.
import type { ConfigInput } from "../../../contracts/config/config.ts";
import { CAMPAIGN, campaignsWith } from "../site.ts";

export const ROOM = "shop";
export const MEMBERS = { lane: "members", share: 0.3 };
/** Oscar has no payment callback until a provider is added, so its language switch stands in. */
export const CORE_PATH = "/i18n/setlang/";
/** Members start on this page, which no route gates. So it is their first form that must wait. */
export const MEMBERS_PAGE = "/accounts/login/";

export interface OscarSettings {
  isUpgraded: boolean;
  hasLane: boolean;
  budget: number;
}

/** Release 0.1.0 must be tuned: its defaults are a P99 of 40 ms, and 10 visitors a second. */
const EARLIER_TARGETS = { targets: { latencyP99: "2s" } };
const EARLIER_ROOM = { admitPerSecond: { fixed: 1 } };
const LANES = { lanes: { [MEMBERS.lane]: { share: `${100 * MEMBERS.share}%` } } };
/** The edge stands in for Cloudflare, so that one machine can play visitors of many addresses. */
const SELF_HOSTED = { trustedProxies: ["127.0.0.1"], addressHeader: "CF-Connecting-IP" };

/** After the upgrade it has no target and no rate, since the admitter must need no tuning. */
export function oscarConfig(
  { isUpgraded, hasLane, budget }: OscarSettings,
  addresses: ConfigInput,
): ConfigInput {
  return {
    ...addresses,
    ...(!isUpgraded && EARLIER_TARGETS),
    edge: { ...addresses.edge, ...(isUpgraded && { selfHosted: SELF_HOSTED }) },
    routes: [
      { path: "/i18n/*", class: "core" },
      { path: "/basket/*", class: "checkout", room: ROOM },
      { path: "/checkout/*", class: "checkout", room: ROOM },
      { path: "/catalogue/*", class: "browse", room: ROOM },
    ],
    rooms: {
      [ROOM]: { campaign: CAMPAIGN, ...(!isUpgraded && EARLIER_ROOM), ...(hasLane && LANES) },
    },
    campaigns: campaignsWith(budget),
  };
}
