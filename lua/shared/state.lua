-- A campaign's state. Every script starts with the files of this folder.
-- KEYS, for every script: state, budget, status, outbox, answers, older answers, counters, forgotten ids
-- ARGV[1], for every script: its arguments as one JSON object
local stateKey, budgetKey, statusKey, outboxKey = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local answersKey, olderAnswersKey, countersKey, forgottenIdsKey = KEYS[5], KEYS[6], KEYS[7], KEYS[8]
local args = cjson.decode(ARGV[1])

local FORMAT = 1
local NEVER = -1
local TEXT_FIELDS = { books = true, replid = true, mark = true, currency = true, encoding = true }

-- Lua's own conversion keeps only 14 digits.
local function digits(number)
  return string.format("%d", number)
end

local stored = {}

local function readState()
  local flat = redis.call("HGETALL", stateKey)
  if #flat == 0 then return nil end
  local state = {}
  for i = 1, #flat, 2 do
    local field, value = flat[i], flat[i + 1]
    if not TEXT_FIELDS[field] then value = tonumber(value) end
    state[field], stored[field] = value, value
  end
  if state.format ~= FORMAT then error(stateKey .. " is in a format that this release cannot read") end
  -- Keys that release 0.1.0 loaded lack this field. The ledger's next sync gives its value.
  state.largestReward = state.largestReward or 0
  return state
end

-- Deletes every key of the campaign, and gives the state of a new epoch. Not yet saved.
local function newState(epoch)
  redis.call("UNLINK", unpack(KEYS))
  -- No id or counter is named "". The field shows that the hash has not been evicted.
  for _, key in ipairs({ answersKey, olderAnswersKey, countersKey }) do
    redis.call("HSET", key, "", digits(epoch))
  end
  -- One long value makes Redis hold a hash as a table for good, while RESTORE packs a hash as small
  -- as this one. So the encoding tells the state that was made here from a copy that was put back.
  redis.call("HSET", stateKey, "format", string.rep(" ", 4096))
  stored = {}
  return {
    format = FORMAT,
    epoch = epoch,
    books = "", -- the id of the database that loaded it
    replid = "", -- the only replication id under which it may be spent
    encoding = redis.call("OBJECT", "ENCODING", stateKey),
    fenced = 0, -- 1 once it is known to have lost writes
    shadow = 0,
    replicas = 0, -- online when the ledger last looked
    touched = 0, -- rises when a call must write something for WAIT to count

    seq = 0, -- the outbox's last entry. It counts records, and is 0 until the load ends
    mark = args.mark, -- that entry's random name
    booked = 0, -- the last entry that the ledger has committed
    sealed = 0, -- the last entry that pulled the ceiling down
    corrected = 0, -- the last of the ledger's corrections

    revision = 0, -- of the ledger's figures: budget, stranded, base and ceiling
    currency = args.currency,
    budget = args.budget,
    stranded = 0,
    base = 0, -- granted outside this epoch's outbox
    net = 0, -- granted less taken back, in this epoch
    spent = 0, -- granted in this epoch
    ceiling = 0, -- the most that `spent` may reach
    wanted = 0, -- the largest reward that waits at the ceiling
    largestReward = 0, -- that the campaign has granted, in any epoch
    paused = 0,
    closedAt = NEVER, -- the budget under which it is closed

    generation = 0, -- of the two hashes of answers
    rotatedAtMs = args.nowMs,
    rotatedSeq = 0,
    droppedSeq = 0, -- every answer that was written after this outbox position is still in Redis
    hasForgotten = 0, -- 1 once there are answers that only SQL has
  }
end

local function remainingOf(state)
  return state.budget - state.stranded - state.base - state.net
end

local function statusOf(state)
  if state.closedAt ~= NEVER then return "closed" end
  return state.paused == 1 and "paused" or "open"
end

-- The budget and status keys are for others to read. No script trusts them.
local function showState(state)
  redis.call("MSET", budgetKey, digits(remainingOf(state)), statusKey, statusOf(state))
end

local function saveState(state)
  local changes = {}
  for field, value in pairs(state) do
    if stored[field] ~= value then
      changes[#changes + 1] = field
      changes[#changes + 1] = TEXT_FIELDS[field] and value or digits(value)
      stored[field] = value
    end
  end
  if #changes == 0 then return end
  redis.call("HSET", stateKey, unpack(changes))
  showState(state)
end
