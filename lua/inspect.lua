-- Shows what Redis holds, for `ledger verify`. Writes nothing.
-- args: transactionSns, counters
-- Returns {state's fields and values, 1 if intact, the budget key, records, counters}
local state = readState()
local records, counters = {}, {}
for i, transactionSn in ipairs(args.transactionSns) do records[i] = recordOf(transactionSn) end
for i, name in ipairs(args.counters) do counters[i] = redis.call("HGET", countersKey, name) end

local intact = state and isIntact(state, (masterInfo())) and 1 or 0
return { redis.call("HGETALL", stateKey), intact, redis.call("GET", budgetKey), records, counters }
