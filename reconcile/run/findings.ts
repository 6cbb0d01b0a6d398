// Turns the SQL's results into cases and ledger actions.
import { CASE_CLASSES, type Decision } from "../../contracts/messages/reconcile.ts";
import type { LostGrant, Reversal } from "../act/ledger-actions.ts";
import type { CarriedOut, Finding } from "../desk/case-updates.ts";
import { casePartOf } from "../desk/payment-key.ts";
import { literals } from "../duckdb.ts";
import { lostGrantOrRefusal } from "./lost-grants.ts";
import { type Result, type RewardResult, rewardSummaryOf, summaryOf } from "./summaries.ts";
import type { RunContext } from "./context.ts";
import type { CaseKey } from "../desk/tables.ts";

const MAX_EVIDENCE = 100;

/** Adds each side's records of the id, with their files and lines. Needs the table `file_names`. */
function withEvidence(query: string): string {
  const at = `concat_ws(' ', day, TIME '00:00' + to_seconds(second_of_day))`;
  return `
    WITH found AS (${query})
    SELECT found.*, coalesce(evidence, '[]') AS evidence
    FROM found LEFT JOIN (
      SELECT item, CAST(to_json(min_by({
        side: side, file: name, line: line, reference: id, "at": ${at}, amount: amount, fee: fee,
        currency: currency, status: status, merchantId: merchant, note: note
      }, place, ${MAX_EVIDENCE})) AS VARCHAR) AS evidence
      FROM open_records JOIN file_names ON no = file_no
      WHERE item IN (SELECT id FROM found)
      GROUP BY item
    ) ON item = id
    ORDER BY class, id, amount`;
}

function decisionsFor(result: Result): Decision[] {
  // A deposit's case cannot be dismissed, because all of its payments would then stay unpaid.
  if (result.subject === "deposit") return ["pay"];
  if (result.new_currency !== null) return ["dismiss"];
  const canPay = result.merchant !== null && (result.amount ?? result.merchant_amount) !== null;
  return [
    ...(canPay ? ["pay" as const] : []),
    ...(result.can_reverse ? ["reverse" as const] : []),
    "dismiss",
  ];
}

function keyOf(result: Result): CaseKey {
  return {
    kind: result.subject,
    subject: result.id,
    part: casePartOf(result),
    class: result.class,
  };
}

export async function* paymentFindings({ duckdb }: RunContext): AsyncGenerator<Finding> {
  const query = withEvidence(`FROM results WHERE is_open AND class IN (${literals(CASE_CLASSES)})`);
  for await (const page of duckdb.stream<Result>(query)) {
    yield* page.map((result) => {
      const { day, merchant, currency, evidence } = result;
      const amount =
        result.amount ?? result.merchant_amount ?? result.bank_amount ?? 0 - result.refund;
      const wording = { summary: summaryOf(result), decisions: decisionsFor(result) };
      return {
        ...keyOf(result),
        ...wording,
        fingerprint: String(result.mark),
        day,
        merchant,
        amount,
        currency,
        evidence,
      };
    });
  }
}

export async function decisionsInForce({ duckdb }: RunContext): Promise<CarriedOut[]> {
  const results = await duckdb.all<Result>("FROM results WHERE decision IS NOT NULL");
  return results.map((result) => ({
    ...keyOf(result),
    paidNow: result.subject === "payment" ? result.payable : null,
  }));
}

export function reversals({ duckdb }: RunContext): Promise<Reversal[]> {
  return duckdb.all<Reversal>(`
    SELECT 'reversal' AS kind, id AS transactionSn, user_id AS userId, merchant AS merchantId, amount,
      currency, day, decision IS NULL AS isAutomatic
    FROM results WHERE reverse_now ORDER BY id`);
}

/**
 * The key with which to check a lost grant's lottery draw. A lost grant does not record which key
 * made its draw, so there is no check if this run has seen draws that another key made.
 */
async function keyForLostGrants({ duckdb, secrets }: RunContext): Promise<string | undefined> {
  const others = await duckdb.all("SELECT id FROM rewards WHERE draw_check = 'other_key' LIMIT 1");
  return others.length === 0 ? secrets.optional("SURGEGATE_DRAW_KEY") : undefined;
}

export async function* rewardFindings(context: RunContext): AsyncGenerator<[Finding, LostGrant?]> {
  const drawKey = await keyForLostGrants(context);
  for await (const page of context.duckdb.stream<RewardResult>(
    withEvidence("FROM reward_results WHERE is_due"),
  )) {
    for (const reward of page) {
      const { day, merchant, currency, evidence } = reward;
      const key = {
        kind: "reward",
        subject: reward.id,
        part: reward.campaign,
        class: reward.class,
      } as const;
      const grant =
        reward.class === "lost_grant" ? lostGrantOrRefusal(context, reward, drawKey) : undefined;
      const summary = rewardSummaryOf(reward) + (typeof grant === "string" ? `; ${grant}` : "");
      const amount = reward.granted ?? reward.promised;
      const finding: Finding = {
        ...key,
        fingerprint: "0",
        summary,
        day,
        merchant,
        amount,
        currency,
        evidence,
        decisions: ["dismiss"],
      };
      yield typeof grant === "object" ? [finding, grant] : [finding];
    }
  }
}
