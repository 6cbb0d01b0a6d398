// Recomputes the totals from the journal, and compares the other tables with them.
import { sql } from "kysely";
import { decodeRecord } from "../../rules/record.ts";
import { netOf } from "../../rules/refund.ts";
import { showMoney } from "../../../contracts/money.ts";
import { remainingOf } from "../books/campaign-accounts.ts";
import { balanceOf, flowsOf } from "../books/totals.ts";
import { rewardRows } from "../books/booked-rewards.ts";
import type { Account, CampaignRow, Database } from "../database/tables.ts";
import { type Findings, mismatch, moneyMismatch } from "./findings.ts";

const MAX_SHOWN = 5;

export async function checkJournal(db: Database): Promise<string[]> {
  const { last_entry } = await db.selectFrom("ledger_head").selectAll().executeTakeFirstOrThrow();
  const isUnbalanced = sql`amount < 0 or (amount > 0 and (debit is null or credit is null))`;
  const { entries, last, unbalanced } = await db
    .selectFrom("ledger_journal")
    .select((eb) => [
      eb.fn.countAll().as("entries"),
      eb.fn.max("entry").as("last"),
      sql`sum(case when ${isUnbalanced} then 1 else 0 end)`.as("unbalanced"),
    ])
    .executeTakeFirstOrThrow();
  return [
    ...mismatch(
      "the number of entries",
      [Number(entries), "the journal"],
      [last_entry, "its head"],
    ),
    ...mismatch("the last entry", [Number(last), "the journal"], [last_entry, "its head"]),
    ...(Number(unbalanced) > 0 ? [`${Number(unbalanced)} entries lack a debit or a credit`] : []),
  ];
}

async function postedTwice(db: Database, campaign: string): Promise<string[]> {
  const rows = await db
    .selectFrom("ledger_journal")
    .select(["kind", "transaction_sn"])
    .where("campaign", "=", campaign)
    .where("kind", "in", ["granted", "credited"])
    .groupBy(["kind", "transaction_sn"])
    .having((eb) => eb.fn.countAll(), ">", 1)
    .limit(MAX_SHOWN)
    .execute();
  return rows.map((row) => `${JSON.stringify(row.transaction_sn)} was ${row.kind} more than once`);
}

/** Finds rewards whose row and journal entries disagree about the user's balance in an account. */
async function mismatchedRewards(
  db: Database,
  campaign: string,
  account: Account,
): Promise<string[]> {
  const isHeld = sql.raw(account === "accrued" ? "is not null" : "is null");
  const { rows } = await sql<{ transaction_sn: string }>`
    select transaction_sn from (
      select user_id, transaction_sn, case when credit = ${account} then amount else -amount end as amount
      from ledger_journal where campaign = ${campaign} and ${account} in (debit, credit)
      union all
      select user_id, transaction_sn, -net from ledger_rewards
      where campaign = ${campaign} and credit_due_ms ${isHeld}
    ) as both_sides
    group by user_id, transaction_sn having sum(amount) <> 0 limit ${sql.lit(MAX_SHOWN)}`.execute(
    db,
  );
  return rows.map((row) => {
    return `the reward of ${JSON.stringify(row.transaction_sn)} differs from its "${account}" entries`;
  });
}

async function netOfRecords(db: Database, campaign: string): Promise<number> {
  let net = 0;
  for await (const rows of rewardRows(db, campaign)) {
    for (const row of rows) net += netOf(decodeRecord(row.transaction_sn, row.record));
  }
  return net;
}

export async function checkCampaign(db: Database, row: CampaignRow): Promise<Findings> {
  const flows = await flowsOf(db, row.name);
  const balance = (account: Account): number => balanceOf(flows, account);
  const compare = (what: string, total: number, sum: number, source = "the journal"): string[] =>
    moneyMismatch(what, row.currency, [total, "the campaign's totals"], [sum, source]);
  const recorded = await netOfRecords(db, row.name);
  const problems = [
    ...compare("budget", row.budget, -balance("funding")),
    ...compare("granted", row.granted, balance("accrued") + balance("wallet")),
    ...compare("stranded", row.stranded, balance("stranded")),
    ...compare("remaining", remainingOf(row), balance("remaining")),
    ...compare("granted", row.granted, recorded, "the answers"),
    ...(await postedTwice(db, row.name)),
    ...(await mismatchedRewards(db, row.name, "accrued")),
    ...(await mismatchedRewards(db, row.name, "wallet")),
  ];

  const notes: string[] = [];
  const excess = -remainingOf(row);
  const wasLowered = flows.some((flow) => flow.credit === "funding");
  if (excess > 0 && wasLowered)
    notes.push(`the budget was lowered to ${showMoney(excess, row.currency)} below what is spent`);
  if (excess > 0 && !wasLowered)
    problems.push(`granted and stranded pass the budget by ${showMoney(excess, row.currency)}`);
  return { problems, notes };
}
