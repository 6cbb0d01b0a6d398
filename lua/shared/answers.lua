-- Answers live in two hashes. Once a retry window the older is dropped, so memory stays bounded.
-- `forgotten-ids.lua` keeps what must be known of the dropped ones.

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

local function rotate(state)
  if redis.call("HLEN", olderAnswersKey) > 1 then
    state.hasForgotten, state.droppedSeq = 1, state.rotatedSeq
  end
  redis.call("UNLINK", olderAnswersKey)
  redis.call("RENAME", answersKey, olderAnswersKey)
  redis.call("HSET", answersKey, "", digits(state.epoch))
  state.generation = state.generation + 1
  state.rotatedAtMs, state.rotatedSeq = args.nowMs, state.seq
end

-- Adds each {name, change} to its counter, and gives the new values for `append`. Changes may
-- come in any order, so a counter can be below 0 for a moment.
local function changedCounters(changes)
  local counters, places = {}, {}
  for _, change in ipairs(changes) do
    local name = change[1]
    if not places[name] then
      places[name] = #counters + 2
      counters[#counters + 1] = name
      counters[#counters + 1] = redis.call("HGET", countersKey, name) or "0"
    end
    local value = tonumber(counters[places[name]]) + change[2]
    counters[places[name]] = digits(value)
  end
  return counters
end
