-- Stage 3: gives each deposit, payment and reward its class, and works out what to pay and reverse.
--
-- A person's decision holds while the class and the `fingerprint` are the ones that the person saw.
-- A deposit's fingerprint is its difference from the expected amount, and a payment's is the number
-- of copies on each side. The lake stores the fingerprint in the column `mark`.

CREATE TABLE deposits AS
SELECT d.*, n.decision, d.class = 'matched' OR n.decision IS NOT NULL AS is_settled
FROM (
  SELECT s.*, coalesce(s.bank_amount, 0) - s.amount AS fingerprint, c.run_day >= s.settles_by AS overdue,
    CASE
      WHEN coalesce(s.bank_amount, 0) = s.amount AND NOT s.currencies_differ THEN 'matched'
      WHEN s.day > c.run_day THEN 'not_due'
      WHEN s.bank_amount IS NOT NULL THEN 'deposit_mismatch'
      WHEN c.run_day >= s.settles_by AND s.reported_through >= s.settles_by THEN 'missing_deposit'
      ELSE 'awaiting_bank'
    END AS class
  FROM deposit_sums s
  CROSS JOIN settings c
) d
LEFT JOIN decisions n ON n.subject = 'deposit' AND n.id = d.id AND n.class = d.class
  AND n.fingerprint = d.fingerprint;

-- Payments that a person dismissed, perhaps as paid by hand, while they were known only by a
-- journal's serial or a bank's reference.
CREATE TABLE dismissed_aliases AS
SELECT DISTINCT a.id, n.refund, n.refund_no
FROM aliases a
JOIN decisions n ON n.subject = 'payment' AND n.id = a.alias AND n.was_dismissed;

-- Collects on one row everything that decides the class of a sale or refund.
CREATE VIEW payment_facts AS
SELECT i.*, c.run_day,
  i.platform_copies * 1000000 + i.merchant_copies * 1000 + i.bank_copies AS fingerprint,
  c.run_day >= i.day + c.journal_days AS files_overdue,
  coalesce(i.day < c.first_day, false) AS is_before_first_day,
  x.day IS NOT NULL AS has_export,
  -- A refund of the sale could be in any later export, so a reversal needs all of them.
  coalesce(x.has_all_since, false) AS has_later_exports,
  j.day IS NOT NULL AS has_journal,
  w.day IS NOT NULL AS journal_waived,
  -- Near midnight a till may have put the sale on the day before or after.
  coalesce(j.complete
    AND (j.complete_before OR i.second_of_day >= c.skew_seconds)
    AND (j.complete_after OR i.second_of_day < 86400 - c.skew_seconds), false) AS journal_is_complete,
  -- A look-alike is an unmatched journal line that may be this sale. The flag is kept from run to
  -- run, because that line's case may be resolved and the line no longer loaded.
  i.had_look_alike OR (i.merchant_status IS NULL
    AND (k.id IS NOT NULL OR coalesce(i.day BETWEEN s.first_day AND s.last_day, false))) AS has_look_alike,
  f.id IS NOT NULL AS has_refunds,
  i.refund = 0 AND coalesce(f.refunded > i.amount, false) AS is_over_refunded,
  i.refund = 0 AND coalesce(f.bank_took_back, false) AS bank_took_back,
  v.amount AS reversed_amount,
  coalesce(d.is_settled, false) AS deposit_is_settled,
  coalesce(n.decision, CASE WHEN a.id IS NOT NULL THEN 'dismiss' END) AS decision,
  coalesce(n.was_dismissed, false) OR a.id IS NOT NULL AS was_dismissed,
  n.class AS decided_class, n.fingerprint AS decided_fingerprint, n.amount AS decided_amount
FROM compared i
CROSS JOIN settings c
LEFT JOIN exports x ON x.day = i.day
LEFT JOIN journals j ON j.merchant = i.merchant AND j.day = i.day
LEFT JOIN waivers w ON w.merchant = i.merchant AND w.day = i.day AND w.currency = i.currency
LEFT JOIN unmatched_journal_lines s ON s.merchant = i.merchant AND s.amount = i.amount
LEFT JOIN sales_with_serial_in_journal k ON k.id = i.id
LEFT JOIN refunds f ON f.id = i.id
LEFT JOIN (SELECT id, amount FROM earlier WHERE reversed) v ON v.id = i.id
LEFT JOIN deposits d ON d.id = i.deposit
LEFT JOIN dismissed_aliases a ON a.id = i.id AND a.refund = i.refund AND a.refund_no = i.refund_no
LEFT JOIN decisions n
  ON n.subject = 'payment' AND n.id = i.id AND n.refund = i.refund AND n.refund_no = i.refund_no;

-- The first condition that holds gives the class.
CREATE VIEW classified AS
SELECT *, CASE
  WHEN was_reversed AND in_journal
    AND (earlier_merchant_amount IS NULL OR earlier_class = 'late_acknowledgement')
    THEN 'late_acknowledgement'
  WHEN was_reversed THEN 'reversed'
  WHEN reversed_amount IS NOT NULL AND in_journal THEN 'late_acknowledgement'
  -- This refund is the platform's own record of crediting the customer after our reversal.
  WHEN refund = reversed_amount AND platform_copies <= 1 THEN 'reversed'

  WHEN is_adjustment THEN 'adjustment'
  WHEN is_before_first_day AND paid_before = 0 THEN 'before_first_day'
  WHEN NOT (on_platform OR in_journal OR at_bank)
    THEN CASE WHEN paid_before = 0 THEN 'void' ELSE 'status_mismatch' END
  WHEN day > run_day THEN 'not_due'
  WHEN paid_currency IS NOT NULL THEN 'amount_mismatch'
  WHEN greatest(platform_copies, merchant_copies, bank_copies) > 1 THEN 'duplicate'

  WHEN platform_status = 'failed' OR (platform_status = 'pending' AND files_overdue)
    THEN 'status_mismatch'
  WHEN NOT on_platform AND NOT (has_export AND files_overdue) THEN 'awaiting_platform'
  WHEN NOT on_platform AND in_journal THEN 'unknown_sale'
  WHEN NOT on_platform OR (at_bank AND NOT needs_bank) THEN 'unknown_bank_line'

  WHEN currencies_differ OR (in_journal AND merchant_amount <> amount) OR (at_bank AND bank_differs)
    THEN 'amount_mismatch'
  WHEN merchants_differ THEN 'merchant_mismatch'
  WHEN at_bank AND bank_fee <> fee THEN 'fee_mismatch'
  WHEN is_over_refunded THEN 'excess_refund'
  WHEN bank_status = 'failed' OR bank_took_back OR merchant_status = 'failed'
    OR (merchant_status = 'pending' AND files_overdue)
    THEN 'status_mismatch'

  WHEN deposit IS NOT NULL AND NOT deposit_is_settled THEN 'awaiting_deposit'
  WHEN deposit IS NULL AND needs_bank AND NOT at_bank
    THEN CASE WHEN run_day >= settles_by AND reported_through >= settles_by
      THEN 'missing_settlement' ELSE 'awaiting_bank' END

  WHEN merchant_status = 'pending' THEN 'awaiting_journal'
  -- A dismissed sale may have been paid by hand, so when it matches it opens a case and is not paid.
  WHEN in_journal OR (journal_waived AND NOT has_journal)
    THEN CASE WHEN (was_dismissed OR decision = 'reverse') AND paid_before <> amount
      OR decided_class = 'late_match' THEN 'late_match' ELSE 'matched' END

  WHEN earlier_class = 'reversal_held' AND NOT has_refunds THEN 'reversal_held'
  WHEN journal_is_complete AND amount > 0 AND user_id IS NOT NULL AND paid_before = 0
    AND NOT has_refunds AND NOT has_look_alike AND decision IS NULL
    THEN CASE WHEN has_later_exports THEN 'dropped_acknowledgement'
      WHEN files_overdue THEN 'unacknowledged' ELSE 'awaiting_platform' END
  WHEN journal_is_complete OR (has_journal AND files_overdue) THEN 'unacknowledged'
  ELSE 'awaiting_journal'
END AS found
FROM payment_facts;

-- Checks the day's automatic reversals against the cap. Above it, a wrong journal is a likelier
-- cause than an outage, so a person must decide.
CREATE TABLE reversal_cap AS
SELECT coalesce(max(k.reversals > c.reversals_left OR k.total > c.reversal_sum_left), false) AS is_exceeded
FROM (
  SELECT currency, count(*) AS reversals, CAST(sum(amount) AS BIGINT) AS total
  FROM classified
  WHERE merchant_status IS NULL AND found = 'dropped_acknowledgement'
  GROUP BY currency
) k
JOIN settings c ON c.currency = k.currency;

-- `in_force` is the person's decision, if it still applies to the records as they are now.
CREATE VIEW decided AS
SELECT *,
  CASE WHEN class = decided_class AND fingerprint = decided_fingerprint
    AND NOT (decision = 'reverse' AND has_refunds)
    AND (decision = 'dismiss' OR paid_currency IS NULL) THEN decision END AS in_force
FROM (
  SELECT i.*,
    CASE WHEN found = 'dropped_acknowledgement' AND (k.is_exceeded OR i.currency <> c.currency)
      THEN 'reversal_held' ELSE found END AS class
  FROM classified i
  CROSS JOIN reversal_cap k
  CROSS JOIN settings c
) capped;

CREATE VIEW settled AS
SELECT *,
  class = 'dropped_acknowledgement' OR coalesce(in_force = 'reverse', false) AS reverse_now,
  -- `paid` is the total that the merchant is due for the item. A run pays only its difference from
  -- `paid_before`, so nothing is paid twice.
  CASE
    WHEN in_force = 'pay' THEN coalesce(
      decided_amount,
      CASE WHEN refund > 0 THEN amount * platform_copies ELSE amount END,
      merchant_amount)
    WHEN in_force = 'reverse' THEN 0
    WHEN class = 'matched' THEN amount
    ELSE paid_before
  END AS paid
FROM decided;

-- Sums in two currencies cannot be set against each other. So a payment that was paid out in one
-- keeps that currency and sum, and only a dismissal closes its case.
CREATE TABLE results AS
SELECT 'payment' AS subject, id, refund, refund_no, day, merchant, user_id,
  coalesce(paid_currency, currency) AS currency, method, deposit AS batch,
  CASE WHEN paid_currency IS NULL THEN amount ELSE paid_before END AS amount,
  CASE WHEN in_journal THEN merchant_amount END AS merchant_amount, bank_amount, fee,
  bank_fee, net, class, fingerprint AS mark, in_force AS decision,
  in_force IS NULL
    AND class NOT IN ('matched', 'void', 'reversed', 'dropped_acknowledgement', 'before_first_day', 'adjustment')
    AS is_open,
  CASE WHEN class = 'awaiting_bank' THEN run_day >= settles_by ELSE files_overdue END AS overdue,
  refund = 0 AND on_platform AND user_id IS NOT NULL AND NOT has_refunds AND NOT was_reversed
    AND CASE WHEN deposit IS NULL THEN at_bank OR NOT needs_bank ELSE deposit_is_settled END
    AS can_reverse,
  was_reversed OR reverse_now AS reversed, reverse_now, paid, paid - paid_before AS payable,
  has_look_alike, merchant_currency, bank_currency, currencies_differ,
  CASE WHEN paid_currency IS NOT NULL THEN currency END AS new_currency
FROM settled
UNION ALL
SELECT subject, id, refund, refund_no, day, merchant, user_id, currency, method, NULL,
  NULL, NULL, NULL, NULL, NULL, 0, 'void', 0, NULL, false, false, false, false, false, 0, -paid,
  false, NULL, NULL, false, NULL
FROM superseded
UNION ALL
SELECT 'deposit', id, 0, 1, day, NULL, NULL, currency, method, NULL,
  amount, NULL, bank_amount, NULL, NULL, net, class, fingerprint, decision, NOT is_settled,
  coalesce(overdue, false), false, false, false, 0, 0, false, NULL, bank_currency, currencies_differ,
  NULL
FROM deposits;

-- A wrong reward concerns only the platform and its customer, so it holds up no merchant's payout.
CREATE TABLE reward_results AS
SELECT w.*,
  w.day <= c.run_day AND CASE w.class
    WHEN 'reward_without_payment' THEN x.day IS NOT NULL AND c.run_day >= w.since + c.journal_days
    WHEN 'reward_not_returned' THEN c.run_day >= w.since + c.journal_days
    ELSE true END AS is_due
FROM reward_differences w
CROSS JOIN settings c
LEFT JOIN exports x ON x.day = w.day
LEFT JOIN (SELECT id FROM results WHERE reversed) v ON v.id = w.id
LEFT JOIN decisions n ON n.subject = 'reward' AND n.id = w.id AND n.campaign = w.campaign
  AND n.class = w.class
WHERE v.id IS NULL AND n.id IS NULL AND w.day >= coalesce(c.first_day, w.day);

-- Lists what the next run must load again, however old: each open item, its refunds and their
-- deposits.
CREATE TABLE open_ids AS
WITH own AS (
  SELECT id FROM results WHERE is_open
  UNION
  SELECT id FROM reward_results
)
SELECT id FROM own
UNION
SELECT batch FROM results WHERE batch IS NOT NULL AND id IN (SELECT id FROM own);

CREATE TABLE open_records AS
SELECT * FROM keyed WHERE item IN (SELECT id FROM open_ids);
