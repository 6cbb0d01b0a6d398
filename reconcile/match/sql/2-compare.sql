-- Stage 2: compares amounts, fees, deposits and rewards.

-- Adds the fee that the acquirer should take, and what earlier runs did with the payment. A fee is
-- negative if it was returned. `feeOnRefund: returned` says so for files that give fees no sign,
-- and does not apply to a statement or a processor's report, whose sums show the sign.
CREATE VIEW priced AS
SELECT i.*, t.needs_bank, t.deposit_fee, t.reported_through, i.day + t.settle_days AS settles_by,
  coalesce(i.platform_status = 'completed', false) AS on_platform,
  coalesce(i.merchant_status = 'completed', false) AS in_journal,
  coalesce(i.bank_status = 'completed', false) AS at_bank,
  CASE WHEN i.refund > 0 AND t.returns_fee AND NOT (i.is_fee_final OR i.is_on_statement)
    THEN -abs(i.stated_bank_fee) ELSE i.stated_bank_fee END AS bank_fee,
  coalesce(CASE WHEN i.refund > 0 AND t.returns_fee THEN -abs(i.platform_fee) ELSE i.platform_fee END, CASE
    -- A processor's fees vary from card to card, so they are checked only against an agreed rate.
    WHEN i.is_fee_final AND (t.fee_ppm = 0 OR i.refund > 0) THEN i.stated_bank_fee
    WHEN t.fee_ppm = 0 OR (i.refund > 0 AND NOT t.returns_fee) THEN 0
    ELSE CAST(floor((abs(coalesce(i.amount, i.bank_amount)) * t.fee_ppm + t.fee_bias) * 0.000001) AS BIGINT)
      * CASE WHEN i.refund > 0 THEN -1 ELSE 1 END
  END) AS fee,
  e.class AS earlier_class, e.merchant_amount AS earlier_merchant_amount,
  coalesce(e.has_look_alike, false) AS had_look_alike,
  -- This is set if the payment was paid out in another currency than its records now give.
  CASE WHEN e.paid <> 0 AND e.currency <> i.currency THEN e.currency END AS paid_currency,
  coalesce(e.paid, 0) AS paid_before, coalesce(e.reversed, false) AS was_reversed
FROM items i
JOIN methods t ON t.method = i.method
LEFT JOIN earlier e
  ON e.subject = 'payment' AND e.id = i.id AND e.refund = i.refund AND e.refund_no = i.refund_no;

CREATE VIEW compared AS
SELECT *,
  CASE WHEN needs_bank THEN batch END AS deposit,
  -- `net` is the amount that this payment should add to its batch's deposit.
  CASE WHEN at_bank THEN bank_amount - coalesce(bank_fee, fee)
    WHEN on_platform AND bank_status IS NULL THEN amount - fee
    ELSE 0 END AS net,
  -- A line that states no fee and has no deposit to follow has had its fee taken already.
  bank_amount <> CASE WHEN bank_fee IS NULL AND batch IS NULL THEN amount - fee ELSE amount END
    AS bank_differs
FROM priced;

-- Finds items that an earlier run classified on their own, and whose id has since turned out to be
-- another payment's alias, a batch's name, or a lump sum that another file details. What
-- was paid or expected under that id is taken back.
CREATE TABLE superseded AS
WITH renamed AS (
  SELECT * FROM earlier
  WHERE subject = 'payment' AND id IN (SELECT alias FROM aliases UNION ALL SELECT batch FROM batches
    UNION ALL SELECT id FROM records WHERE booking IS NOT NULL AND status = 'ignored')
)
SELECT e.*
FROM items i
RIGHT JOIN renamed e ON e.id = i.id AND e.refund = i.refund AND e.refund_no = i.refund_no
WHERE i.id IS NULL;

-- Each run adjusts the batch's total from the run before, so that settled payments are not read
-- again.
CREATE VIEW batch_totals AS
SELECT batch, CAST(sum(net) AS BIGINT) AS net, max(day) AS day, max(method) AS method,
  min(currency) AS currency, min(currency) <> max(currency) AS currencies_differ,
  max(seen) AS seen
FROM (
  SELECT deposit AS batch, net, day, method, currency, CAST(NULL AS BIGINT) AS seen
  FROM compared WHERE deposit IS NOT NULL
  UNION ALL
  SELECT e.batch, -e.net, e.day, e.method, e.currency, NULL
  FROM items i JOIN earlier e ON i.id = e.id AND i.refund = e.refund AND i.refund_no = e.refund_no
  WHERE e.subject = 'payment' AND e.batch IS NOT NULL
  UNION ALL
  SELECT batch, -net, day, method, currency, NULL FROM superseded WHERE batch IS NOT NULL
  UNION ALL
  SELECT id, net, day, method, currency, bank_amount FROM earlier WHERE subject = 'deposit'
) parts
GROUP BY batch;

-- Puts each batch's expected deposit beside the amount that the bank reports.
CREATE TABLE deposit_sums AS
SELECT coalesce(b.batch, d.batch) AS id, coalesce(b.day, d.day) AS day, t.method,
  coalesce(b.currency, d.currency) AS currency, d.currency AS bank_currency,
  coalesce(b.currencies_differ OR b.currency <> d.currency, false) AS currencies_differ,
  coalesce(b.net, 0) AS net,
  CASE WHEN coalesce(b.net, 0) = 0 THEN 0 ELSE b.net - t.deposit_fee END AS amount,
  coalesce(d.amount, b.seen) AS bank_amount,
  b.day + t.settle_days AS settles_by, t.reported_through
FROM batch_totals b
FULL JOIN deposited d ON d.batch = b.batch
JOIN methods t ON t.method = coalesce(b.method, '');

CREATE TABLE refunds AS
SELECT id, max(day) AS last_day,
  CAST(sum(CASE WHEN platform_status = 'completed' THEN -amount * platform_copies ELSE 0 END) AS BIGINT)
    AS refunded,
  count(*) FILTER (WHERE bank_status = 'completed' AND platform_status IS NULL) > 0 AS bank_took_back
FROM items
WHERE refund > 0
GROUP BY id;

-- Finds journal lines that match no payment. Such a line may be a sale whose id was corrupted, so a
-- sale with the same merchant and amount is not reversed automatically.
CREATE TABLE unmatched_journal_lines AS
SELECT merchant, amount, min(day) - 1 AS first_day, max(day) + 1 AS last_day
FROM (
  SELECT merchant, merchant_amount AS amount, day
  FROM items
  WHERE platform_status IS NULL AND merchant_status IS NOT NULL
  UNION ALL
  SELECT r.merchant, r.amount, r.day
  FROM items i
  JOIN repeats r ON r.item = i.id AND r.refund = i.refund AND r.refund_no = i.refund_no
  WHERE r.side = 'merchant' AND r.amount IS DISTINCT FROM i.amount
) unexplained
GROUP BY merchant, amount;

-- Finds sales that matched no journal line although a line has their serial, as when two sales
-- share one. These are not reversed automatically either.
CREATE TABLE sales_with_serial_in_journal AS
SELECT DISTINCT id
FROM records
WHERE side = 'platform' AND serial IS NOT NULL
  AND id IN (SELECT id FROM items WHERE merchant_status IS NULL)
  AND serial IN (SELECT serial FROM records WHERE side = 'merchant' AND serial IS NOT NULL);

CREATE VIEW sales AS
SELECT i.id, i.day, i.second_of_day, i.merchant, i.user_id, i.currency, i.amount, i.campaign, i.promised,
  i.method, i.platform_copies, coalesce(f.refunded, 0) AS refunded, f.last_day AS refunded_on
FROM items i
LEFT JOIN refunds f ON f.id = i.id
WHERE i.refund = 0 AND i.platform_status = 'completed';

-- `allowed` is what the campaign's rules give for the purchase as the ledger was told it.
-- The checkout and the export may have different names for methods, so `other_method` is set only
-- if the checkout named one that the export uses too, and the export gives this payment another.
CREATE TABLE reward_differences AS
SELECT * FROM (
  SELECT w.id, w.campaign, coalesce(s.day, w.day) AS day, s.second_of_day, s.merchant, w.currency,
    coalesce(s.user_id, w.user_id) AS user_id, s.amount, w.purchase_amount, w.granted, w.allowed,
    w.draw_check, s.method,
    CASE WHEN s.method <> '' AND s.method <> m.method THEN m.method END AS other_method,
    s.currency AS sale_currency, s.promised, coalesce(s.refunded, 0) AS refunded,
    coalesce(s.refunded_on, w.day) AS since,
    CASE
      WHEN s.id IS NULL THEN CASE WHEN w.granted > w.taken_back THEN 'reward_without_payment' END
      WHEN w.granted > w.allowed OR (w.granted < w.allowed AND NOT w.may_be_trimmed)
        OR w.draw_check IN ('false_win', 'false_loss')
        OR (w.purchase_amount <> s.amount AND s.platform_copies = 1)
        OR w.user_id <> s.user_id OR w.currency <> s.currency
        OR (s.method <> '' AND s.method <> m.method)
        OR (w.granted <> s.promised AND w.campaign = coalesce(s.campaign, w.campaign))
        THEN 'cashback_mismatch'
      WHEN s.refunded > w.refunded AND w.granted > w.taken_back THEN 'reward_not_returned'
    END AS class
  FROM sales s
  RIGHT JOIN rewards w ON w.id = s.id
  LEFT JOIN methods m ON m.method = w.purchase_method
) checked
WHERE class IS NOT NULL
UNION ALL
SELECT s.id, coalesce(s.campaign, c.only_campaign, ''), s.day, s.second_of_day, s.merchant,
  s.currency, s.user_id, s.amount, NULL, NULL, NULL, NULL, s.method, NULL, s.currency, s.promised,
  s.refunded, s.day, 'lost_grant'
FROM sales s
CROSS JOIN settings c
LEFT JOIN rewards w ON w.id = s.id AND w.campaign = coalesce(s.campaign, w.campaign)
WHERE c.has_campaigns AND s.promised IS NOT NULL AND w.id IS NULL AND s.refunded < s.amount;
