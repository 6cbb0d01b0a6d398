-- Lowers the ceiling to what is spent, so that stopping or replacing this Redis strands nothing. A fenced
-- server refuses, because it may have lost grants and so cannot say how much was spent.
-- args: books, epoch, seq
-- Returns 1 if the ceiling was released, else 0.
local state = readState()
if not state or state.books ~= args.books or state.epoch ~= args.epoch then return 0 end
if state.seq == 0 or state.seq < args.seq or not isIntact(state, (masterInfo())) then return 0 end

releaseCeiling(state)
saveState(state)
return 1
