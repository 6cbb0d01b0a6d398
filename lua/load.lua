-- Loads counters and answers from SQL into the epoch that `load-begin` made, and ends the load.
-- args: load (its name), counters and records (field, value, ...), last: {hasForgotten}
-- Returns 1, or 0 if that load is over.
local state = readState()
if not state or state.seq > 0 or state.mark ~= args.load then return 0 end

if #args.counters > 0 then redis.call("HSET", countersKey, unpack(args.counters)) end
if #args.records > 0 then redis.call("HSET", answersKey, unpack(args.records)) end
if args.last then
  state.hasForgotten = args.last.hasForgotten
  append(state, "loaded", NONE, NONE)
  saveState(state)
end
return 1
