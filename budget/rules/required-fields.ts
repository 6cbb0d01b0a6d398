// The fields that a campaign's rules depend on. Without one, a purchase would skip a cap, or
// a list of merchants or methods.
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

export function leavesAnyOut(lists: Campaign["merchants" | "methods"]): boolean {
  if (lists === undefined) return false;
  return lists.include !== undefined || Object.keys(lists.exclude ?? {}).length > 0;
}

/** The first field that the rules need and the purchase lacks. */
export function missingField(rules: Campaign, purchase: Purchase): MissingField | undefined {
  if (purchase.merchantId === undefined && leavesAnyOut(rules.merchants)) {
    return { field: "merchantId", reason: "the campaign includes or excludes merchants" };
  }
  if (purchase.method === undefined && leavesAnyOut(rules.methods)) {
    return { field: "method", reason: "the campaign includes or excludes payment methods" };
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
