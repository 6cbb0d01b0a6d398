-- Works out one purchase's reward from the running totals. A grant and a quote both use this.
--
-- A script that uses it has two lists in its arguments. Decoding a table for each cap would be much slower.
--   counters: the names of the counters that it needs. `totals` holds their values in the same order.
--   caps: counter, limit, counter, limit..., where a counter is an index into `counters`, and a limit
--     of -1 means that the counter is kept but not capped.
-- A lottery entry is {stake, wins, maxDraws, drawsCounter, owedCounter}.
-- This file is joined to the script that uses it. `args` and the keys come from shared/state.lua.
local NO_DRAW, LOST, WON = 0, 1, 2

local function readTotals()
  local totals = redis.call("HMGET", countersKey, unpack(args.counters))
  for counter = 1, #totals do totals[counter] = totals[counter] and tonumber(totals[counter]) or 0 end
  return totals
end

-- Returns the reward, the result of the draw, and `repaid`. A user who lost a draw on a purchase of 300
-- and then returned it had a free draw, and owes 300. On a next purchase of 1,000, `repaid` is 300 and
-- only 700 can be won. `budget/rules/forfeit.ts` has the whole rule.
local function drawLottery(totals, lottery, cashback)
  if totals[lottery.drawsCounter] >= lottery.maxDraws then return cashback, NO_DRAW, 0 end
  local repaid = math.min(math.max(0, totals[lottery.owedCounter]), lottery.stake)
  local prize = lottery.stake - repaid
  if lottery.wins and (repaid == 0 or prize > cashback) then
    -- The cashback of a large purchase can be above the lottery's limit, and a winner never gets less.
    return math.max(prize, cashback), WON, repaid
  end
  return cashback, LOST, repaid
end

-- Applies the campaign's status, the rules' refusal, the lottery, and the caps from `firstCap` to `lastCap`.
-- Returns the reason for refusing the purchase, or else nil, the reward, the draw and the stake repaid.
-- The caller checks that the reward fits the budget.
local function rewardFor(status, refusal, cashback, lottery, totals, caps, firstCap, lastCap)
  if status ~= "open" then return status == "closed" and "exhausted" or "paused" end
  if refusal then return refusal end

  local reward, draw, repaid = cashback, NO_DRAW, 0
  if lottery then reward, draw, repaid = drawLottery(totals, lottery, cashback) end
  for cap = firstCap, lastCap, 2 do
    local total, limit = totals[caps[cap]], caps[cap + 1]
    if limit >= 0 then
      -- A total below zero counts as zero, so that it cannot raise the cap.
      local left = total > 0 and limit - total or limit
      if left <= 0 then return "capped" end
      if left < reward then reward = left end
    end
  end
  return nil, reward, draw, repaid
end
