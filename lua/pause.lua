-- Pauses or resumes a campaign. A closed one stays closed.
-- args: paused (0 or 1)
-- Returns 1, or nil behind the fence.
local state = trustedState()
if not state then return nil end

if state.paused ~= args.paused then
  state.paused = args.paused
  seal(state)
  wakeLedger()
end
return finish(state, 1)
