-- Reads a page of a fenced epoch's outbox, without checking that it continues what the ledger has booked.
-- It never reads a live epoch, because another ledger may have loaded that one since the caller looked.
-- args: books, latestEpoch, after (a position in the outbox)
-- Returns XRANGE's entries.
local state = readState()
if not state or state.books ~= args.books or state.epoch > args.latestEpoch then return NONE end
if state.fenced == 0 then return NONE end
return entriesAfter(args.after, "+", "COUNT", 16)
