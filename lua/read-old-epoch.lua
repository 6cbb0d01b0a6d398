-- Reads a fenced epoch's outbox without regard to its chain. A live one is never read this way: another
-- ledger may have loaded it since the caller looked.
-- args: books, latestEpoch, after
local state = readState()
if not state or state.books ~= args.books or state.epoch > args.latestEpoch then return NONE end
if state.fenced == 0 then return NONE end
return redis.call("XRANGE", outboxKey, "(" .. digits(args.after) .. "-0", "+", "COUNT", 16)
