-- Stops all decisions after the database was restored, so that the ledger can read what it lost.
-- args: books, restore (a number that names the restore), mayHaveRestarted
-- Returns the state's fields and values, or nothing if these books did not load this Redis.
--   `intactAtRestore` is the restore's number if no write had been lost when it was first frozen.
local state = readState()
if not state or state.books ~= args.books then return NONE end

local hasEveryWrite = isIntact(state, (masterInfo())) or (args.mayHaveRestarted and state.fenced == 0)
if hasEveryWrite and state.seq > 0 then state.intactAtRestore = args.restore end
state.fenced = 1
saveState(state)
return redis.call("HGETALL", stateKey)
