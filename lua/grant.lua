-- Decides a batch of purchases, in order. A known id gets its first answer.
-- args: hasMaxPerPayment, counters (each name once), and lists with an item for each purchase:
--   ids, records (as each would be if granted as asked), rewards, currencies, capEnds, extras.
--   An extra is false, or {refusal, lookedUpAtVersion, replaces, lottery: {stake, wins, owed, draws, maxDraws}},
--   as `request.ts` explains.
--   caps is counter, limit (-1: none), counter, limit..., and a purchase's run ends at its capEnd.
--   A counter is given by its place in `counters`. A table for each purchase would cost far more.
-- Returns, for each: the reward if newly granted; else a record; "wait" at the ceiling; or "ask"
--   when only SQL can tell whether the id is new. Returns nil behind the fence.
--   A new id can also get "wrong_currency" or "incomplete". Neither is recorded, so it can be sent again.

-- Refusals cost no money, so the ceiling alone would not bound the outbox while the ledger is down.
local MAX_UNBOOKED_RECORDS = 500000
local NO_DRAW, LOST, WON = 0, 1, 2

local state = trustedState()
if not state then return nil end
local ids, rewards, caps, capEnds = args.ids, args.rewards, args.caps, args.capEnds

local results = redis.call("HMGET", answersKey, unpack(ids))
local older = state.generation > 0 and redis.call("HMGET", olderAnswersKey, unpack(ids)) or NONE
local isUnsure = mayBeForgotten(state, ids)
local before, totals = redis.call("HMGET", countersKey, unpack(args.counters)), {}
for c = 1, #before do
  before[c] = before[c] and tonumber(before[c]) or 0
  totals[c] = before[c]
end

local records, recordCount, decided = {}, 0, {}
local remaining, status, answersVersion = remainingOf(state), statusOf(state), answersVersionOf(state)
local isBacklogged = state.shadow == 0 and state.seq - state.booked >= MAX_UNBOOKED_RECORDS
local wanted, closes = state.wanted, false

local function record(i, verdict, reward, draw, repaid)
  local text = args.records[i]
  if verdict ~= "granted" or reward ~= rewards[i] or draw ~= NO_DRAW then
    local facts = string.match(text, "^[^,]*,[^,]*,[^,]*,[^,]*,(.*)")
    text = string.format('["%s",%d,%d,%d,', verdict, reward, draw, repaid) .. facts
  end
  records[recordCount + 1], records[recordCount + 2] = ids[i], text
  recordCount = recordCount + 2
  decided[ids[i]] = text
  return text
end

local function refuse(i, verdict)
  return record(i, verdict, 0, NO_DRAW, 0)
end

-- A stake that was lost and then refunded is owed, and a draw covers only what is staked above it.
local function drawFor(lottery, cashback)
  if totals[lottery.draws] >= lottery.maxDraws then return cashback, NO_DRAW, 0 end
  local repaid = math.min(math.max(0, totals[lottery.owed]), lottery.stake)
  local prize = lottery.stake - repaid
  if lottery.wins and (repaid == 0 or prize > cashback) then
    -- The cashback of a large purchase can be above the lottery's limit, and a winner never gets less.
    return math.max(prize, cashback), WON, repaid
  end
  return cashback, LOST, repaid
end

-- A reward that does not fit shows that the budget has run out only if it is of an ordinary size. One
-- huge purchase must not end the campaign for everybody.
local function showsBudgetIsSpent(reward)
  return args.hasMaxPerPayment or reward <= state.largestReward or remaining <= 0
end

local function decide(i, known)
  local extra = args.extras[i] or NONE
  if known and known ~= extra.replaces then return known end
  if not known and isUnsure[i] and extra.lookedUpAtVersion ~= answersVersion then return "ask" end
  if args.currencies[i] ~= state.currency then return "wrong_currency" end
  if extra.refusal == "incomplete" then return "incomplete" end
  if isBacklogged then return "wait" end
  if extra.refusal == "voided" then return refuse(i, "voided") end
  if status == "closed" then return refuse(i, "exhausted") end
  if status == "paused" then return refuse(i, "paused") end
  if extra.refusal then return refuse(i, extra.refusal) end

  local lottery, reward, draw, repaid = extra.lottery, rewards[i], NO_DRAW, 0
  if lottery then reward, draw, repaid = drawFor(lottery, reward) end
  local firstCap = (capEnds[i - 1] or 0) + 1
  for c = firstCap, capEnds[i], 2 do
    local total, limit = totals[caps[c]], caps[c + 1]
    if limit >= 0 then
      local left = total > 0 and limit - total or limit
      if left <= 0 then return refuse(i, "capped") end
      if left < reward then reward = left end
    end
  end
  if reward > remaining then
    if showsBudgetIsSpent(reward) then status, closes = "closed", true end
    return refuse(i, "exhausted")
  end
  if state.shadow == 0 and state.spent + reward > state.ceiling then
    wanted = math.max(wanted, reward)
    return "wait"
  end

  remaining, state.spent, state.net = remaining - reward, state.spent + reward, state.net + reward
  if reward > state.largestReward then state.largestReward = reward end
  for c = firstCap, capEnds[i], 2 do totals[caps[c]] = totals[caps[c]] + reward end
  if draw ~= NO_DRAW then
    totals[lottery.draws] = totals[lottery.draws] + 1
    totals[lottery.owed] = totals[lottery.owed] - repaid
  end
  record(i, "granted", reward, draw, repaid)
  return reward
end

for i = 1, #ids do
  results[i] = decide(i, decided[ids[i]] or results[i] or older[i])
end

if recordCount > 0 then
  local counters, count = {}, 0
  for c = 1, #totals do
    if totals[c] ~= before[c] then
      counters[count + 1], counters[count + 2] = args.counters[c], digits(totals[c])
      count = count + 2
    end
  end
  append(state, "grants", records, counters)
end
if closes then close(state) end
if wanted > state.wanted then
  state.wanted = wanted
  wakeLedger()
end
return finish(state, results)
