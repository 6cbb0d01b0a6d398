// A campaign's money, added up from the journal.
import { snapshot } from "../database/snapshot.ts";
import type { Account, Database } from "../database/tables.ts";
import { readCampaign, remainingOf, statusOf } from "./campaign-accounts.ts";

export interface Totals {
  currency: string;
  status: ReturnType<typeof statusOf>;
  budget: number;
  /** Net of refunds. */
  granted: number;
  stranded: number;
  remaining: number;
  grossGranted: number;
  takenBack: number;
  accrued: number;
  credited: number;
  paidFromStranded: number;
  rewardCount: number;
}

export interface Flow {
  kind: string;
  debit: Account | null;
  credit: Account | null;
  amount: number;
  entries: number;
}

/** A campaign's journal, summed by kind and pair of accounts. */
export async function flowsOf(db: Database, campaign: string): Promise<Flow[]> {
  const rows = await db
    .selectFrom("ledger_journal")
    .select(["kind", "debit", "credit"])
    .select((eb) => [eb.fn.sum("amount").as("amount"), eb.fn.countAll().as("entries")])
    .where("campaign", "=", campaign)
    .groupBy(["kind", "debit", "credit"])
    .execute();
  return rows.map((row) => ({ ...row, amount: Number(row.amount), entries: Number(row.entries) }));
}

const sumOf = (flows: Flow[]): number => flows.reduce((sum, flow) => sum + flow.amount, 0);

export function balanceOf(flows: Flow[], account: Account): number {
  const into = flows.filter((flow) => flow.credit === account);
  return sumOf(into) - sumOf(flows.filter((flow) => flow.debit === account));
}

export function totalsOf(db: Database, campaign: string): Promise<Totals | undefined> {
  return snapshot(db, async (trx) => {
    const row = await readCampaign(trx, campaign);
    if (row === undefined) return undefined;
    const flows = await flowsOf(trx, campaign);
    const grants = flows.filter((flow) => flow.kind === "granted");
    const { currency, budget, granted, stranded } = row;
    return {
      currency,
      status: statusOf(row),
      budget,
      granted,
      stranded,
      remaining: remainingOf(row),
      grossGranted: sumOf(grants),
      takenBack: sumOf(flows.filter((flow) => flow.kind === "reversed")),
      accrued: balanceOf(flows, "accrued"),
      credited: balanceOf(flows, "wallet"),
      paidFromStranded: sumOf(grants.filter((flow) => flow.debit === "stranded")),
      rewardCount: grants.reduce((count, flow) => count + flow.entries, 0),
    };
  });
}
