// What a decision does with money, in the words that the console and the command both show.
import type { Effect } from "../messages/resolutions.ts";

const SENTENCES: Record<keyof Effect, (sum: string) => string> = {
  paid: (sum) => `${sum} will be paid to merchants, before the platform's fee.`,
  credited: (sum) => `${sum} will be credited to customers, and any reward taken back.`,
  recovered: (sum) => `${sum} will be taken from merchants' payouts.`,
  released: (sum) => `${sum} of held payments will be released for payout to merchants.`,
  unpaid: (sum) => `${sum} stays unpaid.`,
  uncharged: (sum) => `${sum} of refunds or overpayments will not be charged to merchants.`,
  uncorrected: (sum) => `${sum} stays as it is, and no run will correct it.`,
};

const MOVEMENTS = ["paid", "credited", "recovered", "released"] as const;

export function describeEffect(
  effect: Effect,
  showSums: (byCurrency: Record<string, number>) => string,
): string[] {
  const hasSum = (key: keyof Effect): boolean => Object.keys(effect[key]).length > 0;
  const keys = (Object.keys(SENTENCES) as (keyof Effect)[]).filter(hasSum);
  const sentences = keys.map((key) => SENTENCES[key](showSums(effect[key])));
  return MOVEMENTS.some(hasSum) ? sentences : ["No money will move.", ...sentences];
}
