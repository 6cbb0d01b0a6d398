-- Brings a record and its counters into line with SQL, once for each numbered correction.
-- args: books, epoch, number, transactionSn, record, counters: {name, change}
-- Returns 1 if it is applied, now or earlier, else 0.
local state = readState()
if not state or state.books ~= args.books or state.epoch ~= args.epoch then return 0 end
if state.booked == 0 or not isIntact(state, (masterInfo())) then return 0 end
if state.corrected >= args.number then return 1 end

state.corrected = args.number
append(state, "correction", { args.transactionSn, args.record }, changedCounters(args.counters))
saveState(state)
return 1
