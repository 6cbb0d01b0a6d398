-- Reads a campaign's figures, and a transaction's record if asked. It moves no money.
-- args: optionally transactionSn, and the name of a counter
-- Returns {status, currency, budget, granted, stranded, paused, isPauseBooked, record, mayBeOnlyInSql,
--   areRefundsBooked, the counter's total}, or nil if fenced. A flag is 1 if true.
local state = trustedState()
if not state then return nil end

local id = args.transactionSn
local record = id and recordOf(id) or false
local mayBeOnlyInSql = id ~= nil and not record and mayBeForgotten(state, { id })[1] == true
-- Every pause and resume releases the ceiling, so it is booked once that release is.
local isPauseBooked = state.ceilingReleasedSeq <= state.booked
return sidecarReply(state, {
  statusOf(state), state.currency, state.budget, state.base + state.net, state.stranded,
  state.paused, isPauseBooked, record, mayBeOnlyInSql, not record or areRefundsBooked(state, id),
  args.counter and tonumber(redis.call("HMGET", countersKey, args.counter)[1]) or 0,
})
