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
-- twice. Booking it adds the correction that makes up for that, and the two then come together.
local ahead = redis.call("XRANGE", outboxKey, "(" .. digits(args.seq) .. "-0", "+", "COUNT", MAX_ENTRIES_AHEAD)
if #ahead == MAX_ENTRIES_AHEAD then return 0 end
for _, entry in ipairs(ahead) do
  local kind, text = entry[2][6], entry[2][18] -- where `append` puts them
  if kind == "refund" and isCorrected[string.match(text, "^[^\n]*")] then return 0 end
end

state.corrected = last
append(state, "correction", records, changedCounters(changes))
saveState(state)
return 1
