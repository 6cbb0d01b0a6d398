-- Adds a page of SQL's ids to the forgotten ids. Pages come in order, and a stale one changes nothing.
-- args: setId and after (both as `sync.lua` returned them), ids, isLast
local state = readState()
local header = state and readIdHeader(state)
if not header or header.setId ~= args.setId or header.backfillAfter ~= args.after then return end

addForgottenIds(header, args.ids)
header.backfillAfter = not args.isLast and args.ids[#args.ids]
saveIdHeader(header)
