-- Gives back the unspent part of the ceiling, so that a stop strands nothing. Only the one server
-- that can spend an epoch may say how much of it was spent.
-- args: books, epoch, seq
-- Returns 1 if sealed, else 0.
local state = readState()
if not state or state.books ~= args.books or state.epoch ~= args.epoch then return 0 end
if state.seq == 0 or state.seq < args.seq or not isIntact(state, (masterInfo())) then return 0 end

seal(state)
saveState(state)
return 1
