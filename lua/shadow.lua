-- Does for a shadow campaign what the ledger does for a real one: creates its keys, sets its budget, and
-- drops its old answers.
-- args: currency, budget, nowMs, retryWindowMs
local state = readState()
if not state or redis.call("EXISTS", answersKey) == 0 then state = newState(1) end
state.shadow, state.currency, state.budget = 1, args.currency, args.budget
followBudget(state)
if args.nowMs - state.rotatedAtMs >= args.retryWindowMs then rotateAnswers(state) end
state.hasForgotten = 0
saveState(state)
return 1
