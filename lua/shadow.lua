-- Stands in for the ledger on a shadow campaign's keys: opens them, sets the budget, drops old answers.
-- args: currency, budget, nowMs, retryWindowMs
local state = readState()
if not state or redis.call("EXISTS", answersKey) == 0 then state = newState(1) end
state.shadow, state.currency, state.budget = 1, args.currency, args.budget
followBudget(state)
if args.nowMs - state.rotatedAtMs >= args.retryWindowMs then rotate(state) end
state.hasForgotten = 0
saveState(state)
return 1
