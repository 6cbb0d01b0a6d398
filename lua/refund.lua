-- Replaces a record with its refunded form, or leaves a tombstone, unless it changed since it was read.
-- args: transactionSn, expected ("" if Redis had none), answersVersion (as read), record, takenBack,
--   counters: {name, change}
-- Returns 1 if replaced and 0 if it had changed, or nil behind the fence.
local state = trustedState()
if not state then return nil end

local current = recordOf(args.transactionSn) or ""
if current ~= args.expected or args.answersVersion ~= answersVersionOf(state) then return finish(state, 0) end

state.net = state.net - args.takenBack
append(state, "refund", { args.transactionSn, args.record }, changedCounters(args.counters))
if state.shadow == 0 then
  -- The caller is not answered until the ledger has booked this.
  redis.call("HSET", answersKey, refundSeqField(args.transactionSn), digits(state.seq))
  wakeLedger()
end
return finish(state, 1)
