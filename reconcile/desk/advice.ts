// The advice shown with each class of case. docs/reference/reconciliation-results.md explains them.
import type { CaseClass } from "../../contracts/messages/reconcile.ts";

export const ADVICE: Record<CaseClass, string> = {
  amount_mismatch:
    "Find out which side is right. Then pay, with the right amount if it is not the platform's.",
  merchant_mismatch:
    "Find out who made the sale. Pay goes to the platform's merchant; otherwise settle it by hand and dismiss.",
  status_mismatch:
    "One side says that money moved and another that it did not. Pay if the sale stands; reverse if the customer paid for nothing.",
  fee_mismatch: "Claim the difference from the acquirer, or correct the method's fee. Then pay.",
  duplicate:
    "If it is one payment recorded twice, pay. If the customer was charged twice, also refund the second charge on the platform.",
  excess_refund:
    "Recover the excess from whoever received it. The refunds have been charged to the merchant, so pay the sale.",
  unacknowledged:
    "Ask the merchant. Pay if it happened; reverse if it did not; dismiss if it was refunded already.",
  reversal_held:
    "Check that the journals are the right ones. Then reverse them all; a corrected journal clears it instead.",
  late_acknowledgement:
    "The customer has the goods and the money. Pay the merchant and charge the customer again, or agree with the merchant to dismiss it.",
  late_match: "Pay, unless it has been settled by hand; then dismiss.",
  unknown_sale:
    "Look for the payment under another id. Pay only if the customer really paid; otherwise tell the merchant and dismiss.",
  unknown_bank_line:
    "Book it by hand and dismiss. Lines that are never payments belong in the source's ignore pattern.",
  missing_settlement:
    "Claim the money from the acquirer; its arrival clears the case. Pay to advance it to the merchant.",
  deposit_mismatch:
    "The batch's payments are held. Find the difference with the acquirer; pay releases them.",
  missing_deposit:
    "The batch's payments are held. The deposit's arrival clears the case; pay releases them without it.",
  cashback_mismatch:
    "Check what the checkout sent, and whether the rules changed. Correct the wallet by hand, then dismiss.",
  reward_not_returned: "Send the refund to the sidecar. The next run then clears the case.",
  reward_without_payment:
    "If the payment never happened, refund the reward through the sidecar. The next run then clears the case.",
  lost_grant:
    "Each run tries to pay it from stranded money. Otherwise grant it through the sidecar, or dismiss.",
  refused_file:
    "Ask for the file again, or correct the source's mapping. Replacing or removing it clears the case.",
  missing_file:
    "Ask for the file; its arrival clears the case. For a journal, pay releases the sales without it.",
  balance_gap: "Ask the bank for the statements in between. Their arrival clears the case.",
  withheld_payout:
    "Compare it with what the bank sent this merchant since the backup. Pay any difference by hand, then dismiss the case.",
  no_payout_account:
    "Correct the accounts file, and the next run pays the balance. Do not pay it by hand: it stays owed.",
};
