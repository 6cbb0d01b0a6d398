-- Loads counters and answers from SQL into the epoch that `load-begin` made, and ends the load.
-- args: load (its id), counters and records (field, value, ...),
--   last: {hasForgotten, and how many counters and answers were sent in all}
-- Returns 1, or 0 if that load is over or must start again.
local state = readState()
if not state or state.seq > 0 or state.linkId ~= args.load then return 0 end

if #args.counters > 0 then redis.call("HSET", countersKey, unpack(args.counters)) end
if #args.records > 0 then redis.call("HSET", answersKey, unpack(args.records)) end
if args.last then
  -- A rollback of memory can have lost earlier parts. Each hash also has the field named "".
  if redis.call("HLEN", countersKey) <= args.last.counters then return 0 end
  if redis.call("HLEN", answersKey) <= args.last.answers then return 0 end
  state.hasForgotten = args.last.hasForgotten
  appendEntry(state, "loaded", NONE, NONE)
  saveState(state)
end
return 1
