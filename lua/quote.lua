-- Says what a purchase would get now. It moves no money and records no answer.
-- args: currency, cashback, counters, caps, and optionally refusal and a winning lottery entry
--   (see `shared/reward.lua`)
-- Returns {verdict, the reward without a win, the reward with a win if it could win}, or nil if fenced.
local state = trustedState()
if not state then return nil end
if args.currency ~= state.currency then return sidecarReply(state, { "wrong_currency", 0 }) end

local totals = readTotals()
local function rewardWith(lottery)
  return rewardFor(statusOf(state), args.refusal, args.cashback, lottery, totals, args.caps, 1, #args.caps)
end

local refusal, reward = rewardWith(nil)
if not refusal and reward > remainingOf(state) then refusal = "exhausted" end
if refusal then return sidecarReply(state, { refusal, 0 }) end

local _, prize, draw = rewardWith(args.lottery)
return sidecarReply(state, { "granted", reward, draw == WON and prize })
