// The fields that a campaign's rules depend on. Without one, a purchase would skip a cap or a merchant list.
import type { Campaign } from "../../contracts/config/campaigns.ts";
import { holderOf } from "./counters.ts";
import type { Purchase } from "./record.ts";

export interface MissingField {
  /** As the request spells it, such as `identifiers.deviceId`. */
  field: string;
  /** Why the campaign needs it. */
  reason: string;
}

const normalized = (name: string): string => name.toLowerCase().replaceAll("_", "");

function listsMerchants({ merchants }: Campaign): boolean {
  if (merchants === undefined) return false;
  return merchants.include !== undefined || Object.keys(merchants.exclude ?? {}).length > 0;
}

/** The first field that the rules need and the purchase lacks. */
export function missingField(rules: Campaign, purchase: Purchase): MissingField | undefined {
  if (purchase.merchantId === undefined && listsMerchants(rules)) {
    return { field: "merchantId", reason: "the campaign includes or excludes merchants" };
  }
  const cap = rules.caps.find((it) => !it.optional && holderOf(it, purchase) === undefined);
  if (cap === undefined) return undefined;

  const field = cap.per === "merchantId" ? cap.per : `identifiers.${cap.per}`;
  const reason = 'the campaign has a cap on it that does not say "optional: true"';
  const given = Object.keys(purchase.identifiers ?? {});
  const misspelt = given.find((name) => normalized(name) === normalized(cap.per));
  return {
    field,
    reason: misspelt ? `${reason} (the request has identifiers.${misspelt})` : reason,
  };
}
