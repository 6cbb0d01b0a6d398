-- Brings records and their counters into line with SQL, once for each numbered correction.
-- args: books, epoch, seq (booked when the corrections were read),
--   corrections: {number, transactionSn, record, counters: {name, change}}, in order
-- Returns 1 if they are applied, now or earlier, else 0.
local MAX_ENTRIES_AHEAD = 2000

local state = readState()
if not state or state.books ~= args.books or state.epoch ~= args.epoch then return 0 end
if state.booked == 0 or not isIntact(state, (masterInfo())) then return 0 end

local records, changes, isCorrected, last = {}, {}, {}, nil
for _, correction in ipairs(args.corrections) do
  if correction.number > state.corrected then
    records[#records + 1] = correction.transactionSn
    records[#records + 1] = correction.record
    for _, change in ipairs(correction.counters) do changes[#changes + 1] = change end
    isCorrected[correction.transactionSn], last = true, correction.number
  end
end
if not last then return 1 end

-- A refund that the ledger has yet to see may have taken back the same money, and a cap would be freed
-- twice. Booking that refund adds a second correction, which cancels this out. So wait for both.
local unbooked = entriesAfter(args.seq, "+", "COUNT", MAX_ENTRIES_AHEAD)
if #unbooked == MAX_ENTRIES_AHEAD then return 0 end
for _, rawEntry in ipairs(unbooked) do
  local entry = parseEntry(rawEntry)
  if entry.kind == "refund" and isCorrected[refundedTransactionOf(entry)] then return 0 end
end

state.corrected = last
appendEntry(state, "correction", records, changedCounters(changes))
saveState(state)
return 1
