-- Replaces a campaign's keys with an empty epoch, which decides nothing until it is loaded and booked.
-- args: books, epoch, currency, budget, paused, closedAt, nowMs
-- Returns the name of the load, which two ledgers may share, or nil if Redis has moved on.
local replid = masterInfo()
local state = readState()
if state and (state.books ~= args.books or state.epoch > args.epoch) then return nil end
if state and state.epoch == args.epoch then return state.seq == 0 and state.mark or nil end

state = newState(args.epoch)
state.books, state.replid = args.books, replid
state.paused, state.closedAt = args.paused, args.closedAt
saveState(state)
return state.mark
