// Counts what a run found and what its campaigns cost, for the run's summary.
import type { CampaignCost, Run } from "../../contracts/messages/reconcile.ts";
import { literal } from "../duckdb.ts";
import { sumOf, sumsOf } from "../money.ts";
import type { RunContext } from "./context.ts";

type Tally = Run["reversals"];

export const tallyOf = (items: { currency: string; amount: number }[]): Tally => ({
  count: items.length,
  sums: sumsOf(items),
});

/** What a person has decided is no longer a discrepancy, so it is counted under the decision. */
const CLASS_OR_DECISION = `CASE decision
  WHEN 'pay' THEN if(subject = 'deposit', 'released_by_decision', 'paid_by_decision')
  WHEN 'reverse' THEN 'reversed_by_decision' WHEN 'dismiss' THEN 'dismissed_by_decision'
  ELSE found END`;

export async function classTallies({ duckdb }: RunContext): Promise<Run["classes"]> {
  const rows = await duckdb.all<{
    class: string;
    currency: string;
    count: number;
    amount: number;
  }>(`
    SELECT class, currency, count(*) AS count, coalesce(sum(amount), 0) AS amount
    FROM (
      SELECT ${CLASS_OR_DECISION} AS class, currency,
        CASE WHEN decision = 'pay' AND subject = 'payment' THEN paid
          ELSE coalesce(amount, merchant_amount, bank_amount) END AS amount
      FROM (SELECT * RENAME (class AS found) FROM results)
      WHERE subject = 'payment' AND found <> 'void' OR subject = 'deposit' AND found LIKE '%deposit%'
      UNION ALL
      SELECT class, currency, coalesce(granted, promised) FROM reward_results WHERE is_due)
    GROUP BY ALL ORDER BY count DESC, class`);
  const tallies = [...Map.groupBy(rows, (row) => row.class)].map(([name, group]) => [
    name,
    { count: sumOf(group.map((row) => row.count)), sums: sumsOf(group) },
  ]);
  return Object.fromEntries(tallies) as Run["classes"];
}

/** The campaigns' own totals are filled in once the run's ledger actions are done. */
export async function campaignCosts({ duckdb, day, loaded }: RunContext): Promise<CampaignCost[]> {
  const ofDay = await duckdb.all<Pick<CampaignCost, "campaign" | "rewardsChecked" | "costOfDay">>(`
    SELECT campaign, count(*) AS rewardsChecked,
      coalesce(sum(granted - taken_back) FILTER (id NOT IN (SELECT id FROM results WHERE reverse_now)), 0) AS costOfDay
    FROM rewards WHERE day = ${literal(day)} GROUP BY campaign`);
  return Object.entries(loaded.config.campaigns).map(([campaign, { currency, budget }]) => {
    const totals = { budget, granted: 0, stranded: 0, remaining: budget };
    const costs = ofDay.find((it) => it.campaign === campaign);
    return { campaign, currency, rewardsChecked: 0, costOfDay: 0, ...costs, ...totals };
  });
}
