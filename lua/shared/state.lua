-- Reads and writes a campaign's state. `budget/store/scripts.ts` puts the files of this folder in front of
-- every script, and docs/concepts/budget-protocol.md explains the protocol.
-- KEYS, for every script: state, budget, status, outbox, answers, older answers, counters, forgotten ids
-- ARGV[1], for every script: its arguments as one JSON object
local stateKey, budgetKey, statusKey, outboxKey = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local answersKey, olderAnswersKey, countersKey, forgottenIdsKey = KEYS[5], KEYS[6], KEYS[7], KEYS[8]
local args = cjson.decode(ARGV[1])

local FORMAT = 1
local NOT_CLOSED = -1
local NONE = {}
local TEXT_FIELDS = { books = true, replid = true, mark = true, currency = true, encoding = true }
-- Format 1 stores three fields under other names than the scripts use.
local STORED_NAMES = { linkId = "mark", ceilingReleasedSeq = "sealed", waitingReward = "wanted" }
local SCRIPT_NAMES = {}
for name, field in pairs(STORED_NAMES) do SCRIPT_NAMES[field] = name end

-- Formats an integer in full, because `tostring` and `cjson` keep only 14 digits.
local function digits(number)
  return string.format("%d", number)
end

-- The state as Redis has it, so that `saveState` writes only what has changed.
local stored = {}

local function readState()
  local flat = redis.call("HGETALL", stateKey)
  if #flat == 0 then return nil end
  local state = {}
  for i = 1, #flat, 2 do
    local field, value = flat[i], flat[i + 1]
    if not TEXT_FIELDS[field] then value = tonumber(value) end
    local name = SCRIPT_NAMES[field] or field
    state[name], stored[name] = value, value
  end
  if state.format ~= FORMAT then error(stateKey .. " is in a format that this release cannot read") end
  -- Keys that release 0.1.0 loaded lack this field. The ledger's next sync gives its value.
  state.largestReward = state.largestReward or 0
  return state
end

-- Deletes every key of the campaign, and returns the state of a new epoch for the caller to save.
local function newState(epoch)
  redis.call("UNLINK", unpack(KEYS))
  -- No id or counter is named "". The field shows that the hash has not been evicted.
  for _, key in ipairs({ answersKey, olderAnswersKey, countersKey }) do
    redis.call("HSET", key, "", digits(epoch))
  end
  -- A long value makes Redis encode the hash as a table from then on, whereas RESTORE would pack a hash
  -- this small. So a change of encoding shows that the state was replaced by a restored copy.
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
    replicas = 0, -- how many were online at the ledger's last sync
    touched = 0, -- incremented by a call that needs a write of its own for WAIT to count

    seq = 0, -- the position of the outbox's last entry. It counts records, and is 0 until the load ends
    linkId = args.linkId, -- the unique id of that entry
    booked = 0, -- the position of the last entry that the ledger has committed
    ceilingReleasedSeq = 0, -- the position of the last entry that released the ceiling
    corrected = 0, -- the number of the last correction that the ledger has applied

    revision = 0, -- the version of the SQL row that budget, stranded, base and ceiling came from
    currency = args.currency,
    budget = args.budget,
    stranded = 0,
    base = 0, -- the amount granted outside this epoch's outbox, net of refunds
    net = 0, -- the amount granted in this epoch, less what refunds took back in it
    spent = 0, -- the amount granted in this epoch. Refunds do not lower it
    ceiling = 0, -- the most that `spent` may reach
    waitingReward = 0, -- the largest reward that is waiting for a higher ceiling
    largestReward = 0, -- the largest reward that the campaign has granted, in any epoch
    paused = 0,
    closedAt = NOT_CLOSED, -- the budget that the campaign had when it closed

    generation = 0, -- how many times the two hashes of answers have been rotated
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
  if state.closedAt ~= NOT_CLOSED then return "closed" end
  return state.paused == 1 and "paused" or "open"
end

-- The budget and status keys are for other programs to read. No decision depends on them.
local function writePublicKeys(state)
  redis.call("MSET", budgetKey, digits(remainingOf(state)), statusKey, statusOf(state))
end

local function saveState(state)
  local changes = {}
  for name, value in pairs(state) do
    if stored[name] ~= value then
      local field = STORED_NAMES[name] or name
      changes[#changes + 1] = field
      changes[#changes + 1] = TEXT_FIELDS[field] and value or digits(value)
      stored[name] = value
    end
  end
  if #changes == 0 then return end
  redis.call("HSET", stateKey, unpack(changes))
  writePublicKeys(state)
end
