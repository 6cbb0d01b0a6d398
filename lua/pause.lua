-- Pauses or resumes a campaign. A closed one stays closed.
-- args: paused (0 or 1)
-- Returns 1, or nil if fenced.
local state = trustedState()
if not state then return nil end

if state.paused ~= args.paused then
  state.paused = args.paused
  releaseCeiling(state)
  wakeLedger()
end
return sidecarReply(state, 1)
