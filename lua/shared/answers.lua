-- Answers live in two hashes. Once a retry window the older is dropped, so memory stays bounded.

local function recordOf(transactionSn)
  return redis.call("HGET", answersKey, transactionSn)
    or redis.call("HGET", olderAnswersKey, transactionSn)
end

local function rotate(state)
  if redis.call("HLEN", olderAnswersKey) > 1 then state.hasForgotten = 1 end
  redis.call("UNLINK", olderAnswersKey)
  redis.call("RENAME", answersKey, olderAnswersKey)
  redis.call("HSET", answersKey, "", digits(state.epoch))
  state.generation = state.generation + 1
  state.rotatedAtMs, state.rotatedSeq = args.nowMs, state.seq
end

-- Adds each {name, change} to its counter, and gives the new values for `append`. Changes may
-- come in any order, so a counter can be below 0 for a moment.
local function changedCounters(changes)
  local counters = {}
  for _, change in ipairs(changes) do
    local value = (tonumber(redis.call("HGET", countersKey, change[1])) or 0) + change[2]
    counters[#counters + 1] = change[1]
    counters[#counters + 1] = digits(value)
  end
  return counters
end
