// Recovers a restore's gap from the events that the lost books published.
import { decodeRecord, type Refund } from "../../rules/record.ts";
import { netOf } from "../../rules/refund.ts";
import { type Campaign, DEFAULT_HOLD_MS } from "../../../contracts/config/campaigns.ts";
import type { CampaignAccounts } from "../books/campaign-accounts.ts";
import { forfeitedStakeIn } from "../books/forfeits.ts";
import { reversePayment } from "../books/reversals.ts";
import type { RewardBatch } from "../books/reward-batch.ts";
import type { SqlStore } from "../books/transaction.ts";
import { estimateRecord, estimateRefund } from "./estimates.ts";
import type { GapEvent } from "./event-file.ts";
import { rebook } from "./rebooking.ts";
import { changeOpenRestore, gapOf } from "./restores.ts";

function replayReversal(batch: RewardBatch, id: string, event: GapEvent): void {
  const record = batch.get(id);
  const { refund_id: refundId = "", reward_amount: takenBack = 0 } = event;
  if (record === undefined || takenBack > netOf(record)) return;
  if (record.refunds.some((refund) => refund.refundId === refundId)) return;

  const stake = forfeitedStakeIn(refundId);
  if (stake !== undefined && record.draw === "won") {
    const before = record.forfeit ?? { stake: 0, takenBack: 0 };
    const forfeit = { stake, takenBack: before.takenBack + takenBack };
    if (stake > before.stake) batch.reduce(id, { ...record, forfeit }, refundId);
    return;
  }

  const refund = event.restoreText
    ? (JSON.parse(event.restoreText) as Refund)
    : estimateRefund(event, record);
  batch.reduce(id, { ...record, refunds: [...record.refunds, refund] }, refundId);
}

function replay(
  accounts: CampaignAccounts,
  batch: RewardBatch,
  event: GapEvent,
  rules: Campaign | undefined,
): void {
  const { type, transaction_sn: id = "", amount = 0, cause, reason, by } = event;
  if (type === "RewardGrantedEvent" && batch.get(id)?.verdict !== "granted") {
    const record = event.restoreText
      ? decodeRecord(id, event.restoreText)
      : estimateRecord(event, rules);
    const { recovered_by, lottery_win } = event;
    const isFromStranded =
      recovered_by !== undefined && record.rewardAmount <= accounts.row.stranded;
    batch.add(id, record, {
      from: isFromStranded ? "stranded" : "remaining",
      creditAfterMs: rules?.creditAfterMs ?? DEFAULT_HOLD_MS,
      detail: { recovered_by, lottery_win },
    });
  } else if (type === "RewardCreditedEvent") {
    batch.credit(id);
  } else if (type === "RewardReversedEvent") {
    replayReversal(batch, id, event);
  } else if (type === "BudgetChangedEvent") {
    accounts.setBudget(Math.max(accounts.row.budget, event.budget ?? 0));
  } else if (type === "BudgetStrandedEvent") {
    accounts.move("stranded", "remaining", "stranded", amount, { detail: { cause } });
  } else if (type === "BudgetReleasedEvent") {
    const released = Math.min(amount, accounts.row.stranded);
    accounts.move("released", "stranded", "remaining", released, { detail: { reason, by } });
  }
}

/** Books the next page of events. Repeating a page that has been booked changes nothing. */
export async function rebookEvents(
  store: SqlStore,
  page: GapEvent[],
  campaigns: Record<string, Campaign>,
): Promise<void> {
  await changeOpenRestore(store, async (restore, transaction) => {
    const through = restore.eventsThrough ?? restore.lastEntry;
    const unbooked = page.filter(({ sequence }) => sequence > through);
    for (const [name, events] of Map.groupBy(unbooked, (event) => event.campaign_id)) {
      if (name === undefined || gapOf(restore, name).closed !== undefined) continue;
      const accounts =
        (await transaction.campaign(name)) ??
        (await transaction.openCampaign(name, events[0]?.currency ?? ""));
      const rules = Object.hasOwn(campaigns, name) ? campaigns[name] : undefined;
      const ids = events.flatMap((event) => event.transaction_sn ?? []);
      await rebook(accounts, ids, (batch) => {
        for (const event of events) replay(accounts, batch, event, rules);
      });
    }
    restore.eventsThrough = unbooked.at(-1)?.sequence ?? through;
  });

  for (const event of page.filter(({ type }) => type === "PaymentReversedEvent")) {
    const { transaction_sn: transactionSn = "", user_id: userId = "", currency } = event;
    const { merchant_id: merchantId, amount = 0, reason = "", by = "" } = event;
    await reversePayment(store, {
      transactionSn,
      userId,
      merchantId,
      amount,
      currency,
      reason,
      by,
    });
  }
}
