-- Stage 1: puts the three sides' records of each sale or refund on one row.
--
-- These three files must run unchanged on DuckDB and on Spark. Use plain lower-case names and
-- STRING for text, cast every sum, and use no division, arrays or backslashes. A TABLE is written
-- out once, and a VIEW is inlined into each query that reads it. Put the smaller side of a join on
-- the right. The inputs are described in ../lookup-tables.ts. A record's `place` is its unique id,
-- and is higher for a later row or file.

-- Maps a journal's serial or a bank's reference to the payment's id. An alias that two payments
-- share is ambiguous, and is left out.
CREATE TABLE payment_aliases AS
SELECT side, alias, min(id) AS id
FROM (
  SELECT 'merchant' AS side, serial AS alias, id FROM records
  WHERE side = 'platform' AND serial IN (SELECT id FROM records WHERE side = 'merchant' AND id = serial)
  UNION ALL
  SELECT 'bank', bank_reference, id FROM records
  WHERE side = 'platform' AND bank_reference <> id
  UNION ALL
  -- A processor's report has two ids for a payment, and the platform may know either.
  SELECT 'bank', b.id, p.id
  FROM records p
  JOIN (SELECT DISTINCT id, bank_reference FROM records WHERE side = 'bank' AND bank_reference <> id) b
    ON b.bank_reference = coalesce(p.bank_reference, p.id)
  WHERE p.side = 'platform' AND p.id <> b.id
) names
GROUP BY side, alias
HAVING min(id) = max(id);

-- Adds the own ids of refunds. Once one side has named a refund's sale, the other sides need not.
CREATE TABLE aliases AS
SELECT side, alias, id, false AS is_refund FROM payment_aliases
UNION ALL
SELECT s.side, f.alias, f.id, true
FROM (
  SELECT r.refund_id AS alias, min(coalesce(a.id, r.id)) AS id
  FROM records r
  LEFT JOIN payment_aliases a ON a.side = r.side AND a.alias = r.id
  WHERE r.refund_id <> r.id
  GROUP BY r.refund_id
  HAVING min(coalesce(a.id, r.id)) = max(coalesce(a.id, r.id))
) f
CROSS JOIN (SELECT 'platform' AS side UNION ALL SELECT 'merchant' UNION ALL SELECT 'bank') s
LEFT JOIN payment_aliases a ON a.side = s.side AND a.alias = f.alias
WHERE a.alias IS NULL;

CREATE VIEW named AS
SELECT r.*, CASE WHEN a.is_refund AND r.amount >= 0 THEN r.id ELSE coalesce(a.id, r.id) END AS item
FROM records r
LEFT JOIN aliases a ON a.side = r.side AND a.alias = r.id
WHERE r.status <> 'ignored';

-- Finds the sales that have several refunds of one size, going by the refunds' own ids.
CREATE TABLE equal_refunds AS
SELECT item, amount, max(refunds) AS refunds
FROM (
  SELECT item, amount, count(DISTINCT refund_id) AS refunds
  FROM named WHERE refund_id IS NOT NULL AND amount < 0
  GROUP BY side, item, amount
) counted
WHERE refunds > 1
GROUP BY item, amount;

-- Numbers those refunds on each side, completed ones first, so that the sides' first ones match each
-- other, and so on. A side with no ids for them tells them apart by their time and their order.
CREATE TABLE refund_numbers AS
WITH identified AS (
  SELECT n.side, n.item, n.amount, n.place, n.status, e.refunds,
    CASE WHEN n.refund_id IS NULL THEN n.feed ELSE '' END AS feed,
    coalesce(n.refund_id, concat_ws(' ', n.id, CAST(n.day AS STRING), CAST(n.second_of_day AS STRING), n.entry,
      CAST(row_number() OVER (
        PARTITION BY n.file_no, n.id, n.amount, n.day, n.second_of_day, n.entry, n.status ORDER BY n.place
      ) AS STRING))) AS name
  FROM named n
  JOIN equal_refunds e ON e.item = n.item AND e.amount = n.amount
), dated AS (
  SELECT *, min(place) OVER same_refund AS first_place,
    max(CASE status WHEN 'failed' THEN 2 WHEN 'completed' THEN 1 ELSE 0 END) OVER same_refund = 1
      AS went_through
  FROM identified
  WINDOW same_refund AS (PARTITION BY side, item, amount, feed, name)
)
SELECT place, CAST(least(refunds, dense_rank() OVER (
  PARTITION BY side, item, amount, feed ORDER BY went_through DESC, first_place
)) AS INTEGER) AS refund_no
FROM dated;

-- A refund is known by its sale's id, its size (`refund`), and its number among the sale's refunds of
-- that size (`refund_no`). For the sale itself these are 0 and 1.
CREATE VIEW keyed AS
SELECT r.*, greatest(-r.amount, 0) AS refund, coalesce(n.refund_no, 1) AS refund_no
FROM named r
LEFT JOIN refund_numbers n ON n.place = r.place;

-- Finds the records that one side has more than once.
CREATE TABLE repeats AS
SELECT k.*
FROM keyed k
JOIN (
  SELECT side, item, refund, refund_no FROM keyed
  GROUP BY side, item, refund, refund_no HAVING count(*) > 1
) r ON r.side = k.side AND r.item = k.item AND r.refund = k.refund AND r.refund_no = k.refund_no;

-- Counts how often a repeated record really occurred. Two copies in one file count as two. A copy
-- in another file (resent or overlapping) or another feed (a notice, then the statement) adds
-- nothing.
CREATE VIEW occurrences AS
WITH in_each_file AS (
  SELECT side, item, refund, refund_no, amount, currency, merchant, account, feed, day,
    second_of_day, entry, max(fee) AS fee, count(*) AS copies
  FROM repeats
  WHERE status = 'completed'
  GROUP BY side, item, refund, refund_no, amount, currency, merchant, account, feed, day,
    second_of_day, entry, file_no
), across_files AS (
  SELECT side, item, refund, refund_no, amount, currency, merchant, account, feed,
    CASE WHEN side = 'bank' THEN day END AS booked_on, max(fee) AS fee, max(copies) AS copies
  FROM in_each_file
  GROUP BY side, item, refund, refund_no, amount, currency, merchant, account, feed, day,
    second_of_day, entry
), in_each_feed AS (
  SELECT side, item, refund, refund_no, amount, currency, merchant, account, booked_on,
    max(fee) AS fee, sum(copies) AS copies
  FROM across_files
  GROUP BY side, item, refund, refund_no, amount, currency, merchant, account, booked_on, feed
), across_feeds AS (
  SELECT side, item, refund, refund_no, amount - coalesce(max(fee), 0) AS moved, max(copies) AS copies
  FROM in_each_feed
  GROUP BY side, item, refund, refund_no, amount, currency, merchant, account, booked_on
)
SELECT side, item, refund, refund_no, CAST(sum(copies) AS BIGINT) AS copies,
  CAST(sum(copies * moved) AS BIGINT) AS moved
FROM across_feeds
GROUP BY side, item, refund, refund_no;

-- Picks one record from each set of repeats: the latest completed one, unless a failure follows it
-- in a later file or at a later time. If their order is unknown, the record counts as a duplicate,
-- so that a person decides.
CREATE TABLE resolved_repeats AS
SELECT s.side, s.item, s.refund, s.refund_no, h.moved,
  CASE WHEN s.failed_in = s.completed_in AND coalesce(s.failed_at = s.completed_at, true)
    THEN h.copies + 1 ELSE coalesce(h.copies, 1) END AS copies,
  CASE WHEN s.failed_in > s.completed_in OR s.failed_at > s.completed_at THEN s.last_failed
    ELSE coalesce(s.last_completed, s.last_failed, s.last_of_all) END AS place
FROM (
  SELECT side, item, refund, refund_no, max(place) AS last_of_all,
    max(place) FILTER (WHERE status = 'completed') AS last_completed,
    max(place) FILTER (WHERE status = 'failed') AS last_failed,
    max(file_no) FILTER (WHERE status = 'completed') AS completed_in,
    max(file_no) FILTER (WHERE status = 'failed') AS failed_in,
    max(moment) FILTER (WHERE status = 'completed') AS completed_at,
    max(moment) FILTER (WHERE status = 'failed') AS failed_at
  FROM (
    SELECT *, CAST(day AS STRING) || lpad(CAST(second_of_day AS STRING), 5, '0') AS moment FROM repeats
  ) timed
  GROUP BY side, item, refund, refund_no
) s
LEFT JOIN occurrences h
  ON h.side = s.side AND h.item = s.item AND h.refund = s.refund AND h.refund_no = s.refund_no;

-- Keeps one record for each side of each sale or refund, with its number of copies.
CREATE VIEW deduplicated AS
SELECT k.*, coalesce(f.copies, 1) AS copies,
  coalesce(f.moved, k.amount - coalesce(k.fee, 0)) AS moved
FROM keyed k
LEFT JOIN resolved_repeats f
  ON f.side = k.side AND f.item = k.item AND f.refund = k.refund AND f.refund_no = k.refund_no
WHERE f.place IS NULL OR f.place = k.place;

CREATE TABLE batches AS
SELECT batch FROM records WHERE batch IS NOT NULL
UNION
SELECT id FROM earlier WHERE subject = 'deposit';

-- A bank line that names a batch is its deposit. Any other is about one payment.
CREATE TABLE deposited AS
SELECT item AS batch, CAST(sum(moved) AS BIGINT) AS amount, max(day) AS day,
  min(currency) AS currency
FROM deduplicated
WHERE side = 'bank' AND status = 'completed' AND batch IS NULL
  AND item IN (SELECT batch FROM batches)
GROUP BY item;

CREATE VIEW bank_lines AS
SELECT s.*
FROM deduplicated s
LEFT JOIN batches b ON b.batch = s.item
WHERE s.side = 'bank' AND (b.batch IS NULL OR s.batch IS NOT NULL);

-- Joins the platform (p), the merchant (m) and the bank (b).
CREATE VIEW joined AS
SELECT
  coalesce(p.item, m.item, b.item) AS id,
  coalesce(p.refund, m.refund, b.refund) AS refund,
  coalesce(p.refund_no, m.refund_no, b.refund_no) AS refund_no,
  coalesce(p.day, m.day, b.day) AS day,
  coalesce(p.merchant, m.merchant) AS merchant,
  coalesce(p.currency, m.currency, b.currency) AS currency,
  coalesce(p.method, '') AS method,
  p.second_of_day, p.user_id, p.campaign, p.promised,
  p.status AS platform_status, m.status AS merchant_status, b.status AS bank_status,
  p.amount, m.amount AS merchant_amount, b.amount AS bank_amount,
  m.currency AS merchant_currency, b.currency AS bank_currency,
  p.fee AS platform_fee, b.fee AS stated_bank_fee,
  coalesce(b.is_fee_final, false) AS is_fee_final, b.account IS NOT NULL AS is_on_statement,
  coalesce(b.is_adjustment, false) AS is_adjustment,
  coalesce(p.copies, 0) AS platform_copies,
  coalesce(m.copies, 0) AS merchant_copies,
  coalesce(b.copies, 0) AS bank_copies,
  p.merchant <> m.merchant AS merchants_differ,
  p.currency <> m.currency OR p.currency <> b.currency AS currencies_differ,
  -- A line of an account statement is money received, so it needs no deposit. A line of an
  -- acquirer's list still waits for its batch's deposit.
  CASE WHEN b.account IS NULL THEN coalesce(b.batch, p.batch) END AS batch
FROM (SELECT * FROM deduplicated WHERE side = 'platform') p
FULL JOIN (SELECT * FROM deduplicated WHERE side = 'merchant') m
  ON m.item = p.item AND m.refund = p.refund AND m.refund_no = p.refund_no
FULL JOIN bank_lines b
  ON b.item = coalesce(p.item, m.item) AND b.refund = coalesce(p.refund, m.refund)
    AND b.refund_no = coalesce(p.refund_no, m.refund_no);

CREATE TABLE items AS
SELECT * FROM joined;
