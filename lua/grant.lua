-- Decides a batch of purchases, in order. A known id gets its first answer.
-- args: newestMs, claims: {id, facts, reward, purchasedAtMs, caps, extra}
--   facts: the end of the record, which is JSON. caps: counter, limit, counter, limit (-1: none)
--   extra: {refusal, checked, lottery: {stake, wins, owed, draws, maxDraws}}, each optional
-- Returns, for each: the reward if newly granted; else a record; "wait" at the ceiling; or "ask"
--   when only SQL can tell whether the id is new. Returns nil behind the fence.

-- Refusals cost no money, so the ceiling alone would not bound the outbox while the ledger is down.
local MAX_UNBOOKED_RECORDS = 500000
local NO_DRAW, LOST, WON = 0, 1, 2

local state = trustedState()
if not state then return nil end
local claims, memory = args.claims, memoryOf(state)

local ids, names, nameCount, counters = {}, {}, 0, {}
local function need(name)
  if counters[name] then return end
  nameCount = nameCount + 1
  names[nameCount], counters[name] = name, 0
end
for i, claim in ipairs(claims) do
  ids[i] = claim[1]
  local caps, lottery = claim[5], claim[6] and claim[6].lottery
  for c = 1, #caps, 2 do need(caps[c]) end
  if lottery then
    need(lottery.owed)
    need(lottery.draws)
  end
end

local recent = redis.call("HMGET", answersKey, unpack(ids))
local older = state.olderNewestMs > 0 and redis.call("HMGET", olderAnswersKey, unpack(ids)) or NONE
for i, value in ipairs(redis.call("HMGET", countersKey, unpack(names))) do
  if value then counters[names[i]] = tonumber(value) end
end

local records, recordCount, decided, changed = {}, 0, {}, {}
local remaining, status = remainingOf(state), statusOf(state)
local closes, wanted = false, state.wanted
local isBacklogged = state.shadow == 0 and state.seq - state.booked >= MAX_UNBOOKED_RECORDS

local function add(name, change)
  counters[name], changed[name] = counters[name] + change, true
end

local function record(claim, verdict, reward, draw, repaid)
  local text = string.format('["%s",%d,%d,%d,', verdict, reward, draw, repaid) .. claim[2]
  records[recordCount + 1], records[recordCount + 2] = claim[1], text
  recordCount = recordCount + 2
  decided[claim[1]] = text
  return text
end

local function refuse(claim, verdict)
  return record(claim, verdict, 0, NO_DRAW, 0)
end

-- A stake that was lost and then refunded is owed, and a draw covers only what is staked above it.
local function drawFor(lottery, cashback)
  if not lottery or counters[lottery.draws] >= lottery.maxDraws then return cashback, NO_DRAW, 0 end
  local repaid = math.min(math.max(0, counters[lottery.owed]), lottery.stake)
  local prize = lottery.stake - repaid
  if lottery.wins and (repaid == 0 or prize > cashback) then return prize, WON, repaid end
  return cashback, LOST, repaid
end

local function decide(claim)
  local caps, extra = claim[5], claim[6] or NONE
  local mayBeForgotten = state.horizonMs > 0 and claim[4] <= state.horizonMs
  if mayBeForgotten and extra.checked ~= memory then return "ask" end
  if isBacklogged then return "wait" end
  if status == "closed" then return refuse(claim, "exhausted") end
  if status == "paused" then return refuse(claim, "paused") end
  if extra.refusal then return refuse(claim, extra.refusal) end

  local lottery = extra.lottery
  local reward, draw, repaid = drawFor(lottery, claim[3])
  for c = 1, #caps, 2 do
    if caps[c + 1] >= 0 then
      local left = caps[c + 1] - math.max(0, counters[caps[c]])
      if left <= 0 then return refuse(claim, "capped") end
      if left < reward then reward = left end
    end
  end
  if reward > remaining then
    status, closes = "closed", true
    return refuse(claim, "exhausted")
  end
  if state.shadow == 0 and state.spent + reward > state.ceiling then
    wanted = math.max(wanted, reward)
    return "wait"
  end

  remaining, state.spent, state.net = remaining - reward, state.spent + reward, state.net + reward
  for c = 1, #caps, 2 do add(caps[c], reward) end
  if draw ~= NO_DRAW then add(lottery.draws, 1) end
  if repaid > 0 then add(lottery.owed, -repaid) end
  record(claim, "granted", reward, draw, repaid)
  return reward
end

local results = {}
for i, claim in ipairs(claims) do
  results[i] = recent[i] or older[i] or decided[claim[1]] or decide(claim)
end

if recordCount > 0 then
  local values, valueCount = {}, 0
  for name in pairs(changed) do
    values[valueCount + 1], values[valueCount + 2] = name, digits(counters[name])
    valueCount = valueCount + 2
  end
  state.newestMs = math.max(state.newestMs, args.newestMs)
  append(state, "grants", records, values)
end
if closes then close(state) end
if wanted > state.wanted then
  state.wanted = wanted
  wakeLedger()
end
return finish(state, results)
