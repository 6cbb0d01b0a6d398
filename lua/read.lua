-- Reads a campaign's figures, and a record and counters if asked. Moves no money.
-- args: counters, and optionally transactionSn
-- Returns {status, currency, budget, granted, stranded, paused, isPauseBooked, counters, record,
--   mayBeOnlyInSql, areRefundsBooked}, or nil behind the fence. A flag is 1 if true.
local state = trustedState()
if not state then return nil end

local id = args.transactionSn
local record = id and recordOf(id) or false
local mayBeOnlyInSql = id ~= nil and not record and mayBeForgotten(state, { id })[1] == true
local counters = #args.counters > 0 and redis.call("HMGET", countersKey, unpack(args.counters)) or NONE
-- Every pause and resume is a seal in the outbox.
local isPauseBooked = state.sealed <= state.booked
return finish(state, {
  statusOf(state), state.currency, state.budget, state.base + state.net, state.stranded,
  state.paused, isPauseBooked, counters,
  record, mayBeOnlyInSql, not record or areRefundsBooked(state, id),
})
