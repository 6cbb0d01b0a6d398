-- Decides a batch of purchases, in order. A transaction that already has an answer gets that answer.
-- args: currency, hasMaxPerPayment, counters and caps (see `shared/reward.lua`), and these lists, which
--   have an item for each purchase. Decoding a table for each purchase would be much slower.
--     ids, cashbacks
--     plainRecords: its record if it is granted exactly its cashback, with no draw
--     capLengths: how many items of `caps` are its own. If all have the same, `capLength` is sent instead.
--     extras: false, or {currency, refusal, lookedUpAtVersion, replaces, lottery}, which
--       `budget/rules/grant-request.ts` explains. The list is left out if all are false.
-- Returns nil if fenced. Otherwise it returns, for each purchase, one of:
--   the reward as a number, if it was granted by this call
--   its record, if it was refused by this call or decided earlier
--   "wait", if it would pass the ceiling or the outbox is full
--   "ask", if only the ledger can tell whether the id is new
--   "wrong_currency" or "incomplete". Neither is recorded, so the purchase can be sent again.

-- Refusals cost no money, so the ceiling alone would not bound the outbox while the ledger is down.
local MAX_UNBOOKED_RECORDS = 500000

local state = trustedState()
if not state then return nil end
local ids, cashbacks, plainRecords, extras = args.ids, args.cashbacks, args.plainRecords, args.extras or NONE
local caps, capLengths, usualCapLength = args.caps, args.capLengths or NONE, args.capLength

local results = redis.call("HMGET", answersKey, unpack(ids))
local olderRecords = state.generation > 0 and redis.call("HMGET", olderAnswersKey, unpack(ids)) or NONE
local needsLookUp = mayBeForgotten(state, ids)
local totals = readTotals()
local totalsBefore = { unpack(totals) }

local records, recordCount, decidedInBatch = {}, 0, {}
local remaining, status, answersVersion = remainingOf(state), statusOf(state), answersVersionOf(state)
local spent, ceiling = state.spent, state.shadow == 0 and state.ceiling or math.huge
local isOutboxFull = state.shadow == 0 and state.seq - state.booked >= MAX_UNBOOKED_RECORDS
local currency, batchCurrency = state.currency, args.currency
local largestReward, waitingReward, closes = state.largestReward, state.waitingReward, false
local format = string.format

-- The start of a record's text, as `encodeRecord` in `budget/rules/record.ts` writes it.
local function encodeDecision(verdict, reward, draw, repaid)
  return format('["%s",%d,%d,%d,', verdict, reward, draw, repaid)
end

-- The usual decision is stored as the sidecar encoded it, which saves 3% of Redis's time. Any other
-- decision replaces that one. The script never reads the rest of the record.
local function addRecord(i, verdict, reward, draw, repaid)
  local id, record, cashback = ids[i], plainRecords[i], cashbacks[i]
  if verdict ~= "granted" or reward ~= cashback or draw ~= NO_DRAW then
    local plainDecision = encodeDecision("granted", cashback, NO_DRAW, 0)
    record = encodeDecision(verdict, reward, draw, repaid) .. string.sub(record, #plainDecision + 1)
  end
  records[recordCount + 1], records[recordCount + 2] = id, record
  recordCount = recordCount + 2
  decidedInBatch[id] = record
  return record
end

local function refuse(i, verdict)
  return addRecord(i, verdict, 0, NO_DRAW, 0)
end

-- A reward that does not fit shows that the budget has run out only if it is of an ordinary size. One
-- huge purchase must not end the campaign for everybody.
local function showsBudgetIsSpent(reward)
  return args.hasMaxPerPayment or reward <= largestReward or remaining <= 0
end

local function decide(i, knownRecord, firstCap, lastCap)
  local extra = extras[i] or NONE
  if knownRecord and knownRecord ~= extra.replaces then return knownRecord end
  if not knownRecord and needsLookUp[i] and extra.lookedUpAtVersion ~= answersVersion then return "ask" end
  if (extra.currency or batchCurrency) ~= currency then return "wrong_currency" end
  local ruleRefusal, lottery = extra.refusal, extra.lottery
  if ruleRefusal == "incomplete" then return "incomplete" end
  if isOutboxFull then return "wait" end
  if ruleRefusal == "voided" then return refuse(i, "voided") end

  local refusal, reward, draw, repaid =
    rewardFor(status, ruleRefusal, cashbacks[i], lottery, totals, caps, firstCap, lastCap)
  if refusal then return refuse(i, refusal) end
  if reward > remaining then
    if showsBudgetIsSpent(reward) then status, closes = "closed", true end
    return refuse(i, "exhausted")
  end
  if spent + reward > ceiling then
    waitingReward = math.max(waitingReward, reward)
    return "wait"
  end

  remaining, spent = remaining - reward, spent + reward
  if reward > largestReward then largestReward = reward end
  for cap = firstCap, lastCap, 2 do totals[caps[cap]] = totals[caps[cap]] + reward end
  if draw ~= NO_DRAW then
    totals[lottery.drawsCounter] = totals[lottery.drawsCounter] + 1
    totals[lottery.owedCounter] = totals[lottery.owedCounter] - repaid
  end
  addRecord(i, "granted", reward, draw, repaid)
  return reward
end

local lastCap = 0
for i = 1, #ids do
  local firstCap = lastCap + 1
  lastCap = lastCap + (capLengths[i] or usualCapLength)
  results[i] = decide(i, decidedInBatch[ids[i]] or results[i] or olderRecords[i], firstCap, lastCap)
end
state.net = state.net + (spent - state.spent)
state.spent, state.largestReward = spent, largestReward

if recordCount > 0 then
  local changedTotals, count, names = {}, 0, args.counters
  for counter = 1, #totals do
    if totals[counter] ~= totalsBefore[counter] then
      changedTotals[count + 1], changedTotals[count + 2] = names[counter], format("%d", totals[counter])
      count = count + 2
    end
  end
  appendEntry(state, "grants", records, changedTotals)
end
if closes then closeCampaign(state) end
if waitingReward > state.waitingReward then
  state.waitingReward = waitingReward
  wakeLedger()
end
return sidecarReply(state, results)
