-- Replaces a campaign's keys with an empty epoch, which decides nothing until it is loaded and booked.
-- args: books, epoch, currency, budget, paused, closedAt, nowMs
-- Returns the id of the load, which two ledgers may share. Returns nil if this epoch or a later one is
--   already loaded, or if another database loaded the campaign.
local replid = masterInfo()
local state = readState()
if state and (state.books ~= args.books or state.epoch > args.epoch) then return nil end
if state and state.epoch == args.epoch then return state.seq == 0 and state.linkId or nil end

state = newState(args.epoch)
state.books, state.replid = args.books, replid
state.paused, state.closedAt = args.paused, args.closedAt
saveState(state)
return state.linkId
