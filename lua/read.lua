-- Reads a campaign's figures, and a record and counters if asked. Moves no money.
-- args: counters, and optionally transactionSn
-- Returns {status, currency, budget, granted, stranded, hasForgotten, record, counters},
--   or nil behind the fence.
local state = trustedState()
if not state then return nil end

local record = args.transactionSn and recordOf(args.transactionSn) or false
local counters = #args.counters > 0 and redis.call("HMGET", countersKey, unpack(args.counters)) or NONE
return finish(state, {
  statusOf(state), state.currency, state.budget, state.base + state.net, state.stranded,
  state.hasForgotten, record, counters,
})
