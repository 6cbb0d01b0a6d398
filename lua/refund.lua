-- Replaces a record with its refunded form, unless it changed since the sidecar read it. A transaction
-- without a record gets a tombstone.
-- args: transactionSn, expected ("" if Redis had none), answersVersion (as read), record, takenBack,
--   counters: {name, change}
-- Returns 1 if replaced and 0 if it had changed, or nil if fenced.
local state = trustedState()
if not state then return nil end

local current = recordOf(args.transactionSn) or ""
if current ~= args.expected or args.answersVersion ~= answersVersionOf(state) then return sidecarReply(state, 0) end

state.net = state.net - args.takenBack
appendEntry(state, "refund", { args.transactionSn, args.record }, changedCounters(args.counters))
if state.shadow == 0 then
  -- The caller is not answered until the ledger has booked this.
  redis.call("HSET", answersKey, refundSeqField(args.transactionSn), digits(state.seq))
  wakeLedger()
end
return sidecarReply(state, 1)
