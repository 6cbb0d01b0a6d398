-- Answers are kept in two hashes. Once in each retry window the older hash is dropped and the newer takes
-- its place, so memory stays bounded. `forgotten-ids.lua` remembers which ids were dropped.

local function recordOf(transactionSn)
  return redis.call("HGET", answersKey, transactionSn)
    or redis.call("HGET", olderAnswersKey, transactionSn)
end

-- Beside a refunded record is a field that holds the outbox position of its latest refund. An id has no
-- control characters, so no record has such a name.
local function refundSeqField(transactionSn)
  return "\n" .. transactionSn
end

local function isTransactionSn(field)
  return field ~= "" and string.sub(field, 1, 1) ~= "\n"
end

-- Whether SQL has every refund of this transaction, so that they would survive the loss of Redis.
local function areRefundsBooked(state, transactionSn)
  local seq = tonumber(recordOf(refundSeqField(transactionSn))) or 0
  return state.shadow == 1 or seq <= state.booked
end

local function rotateAnswers(state)
  if redis.call("HLEN", olderAnswersKey) > 1 then
    state.hasForgotten, state.droppedSeq = 1, state.rotatedSeq
  end
  redis.call("UNLINK", olderAnswersKey)
  redis.call("RENAME", answersKey, olderAnswersKey)
  redis.call("HSET", answersKey, "", digits(state.epoch))
  state.generation = state.generation + 1
  state.rotatedAtMs, state.rotatedSeq = args.nowMs, state.seq
end

-- Adds each {name, change} to its counter, and returns the new values for `appendEntry`. Changes may
-- come in any order, so a counter can be below 0 for a moment.
local function changedCounters(changes)
  local counters, indexOf = {}, {}
  for _, change in ipairs(changes) do
    local name, amount = unpack(change)
    if not indexOf[name] then
      indexOf[name] = #counters + 2
      counters[#counters + 1] = name
      counters[#counters + 1] = redis.call("HGET", countersKey, name) or "0"
    end
    local value = tonumber(counters[indexOf[name]]) + amount
    counters[indexOf[name]] = digits(value)
  end
  return counters
end
