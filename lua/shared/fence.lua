-- The fence: a Redis that may have lost writes decides nothing.

-- Gives the replication id, and the whole of INFO's section.
local function masterInfo()
  local info = redis.call("INFO", "replication")
  if not string.find(info, "role:master", 1, true) then error("READONLY this server is a replica") end
  local _, last = string.find(info, "master_replid:", 1, true)
  return string.sub(info, last + 1, last + 40), info
end

-- Promotion and restart change the replication id. Eviction, FLUSHALL and RESTORE do not.
local function isIntact(state, replid)
  if state.fenced == 1 or state.replid ~= replid then return false end
  local epoch = digits(state.epoch)
  return redis.call("OBJECT", "ENCODING", stateKey) == state.encoding
    and redis.call("HGET", answersKey, "") == epoch
    and redis.call("HGET", olderAnswersKey, "") == epoch
    and redis.call("HGET", countersKey, "") == epoch
    and (state.seq == 0 or redis.call("EXISTS", outboxKey) == 1)
end

-- A server whose memory was rolled back looks intact, except to a caller who has seen it further on.
local function isBehind(state, seen)
  if seen.books ~= state.books then return false end
  return seen.epoch > state.epoch or (seen.epoch == state.epoch and seen.seq > state.seq)
end

-- A message is only a hint, and an ACL may forbid it. Redis does not undo a script that fails halfway,
-- so a failure to publish is ignored.
local function publish(channel, message)
  redis.pcall("PUBLISH", channel, message)
end

-- Without this message, the ledger still comes within a tenth of a second.
local function wakeLedger()
  publish("campaign:ledger:wake", args.campaign)
end

-- The state, if a sidecar may act on it.
local function trustedState()
  local state = readState()
  if not state or state.shadow == 1 then return state end
  if isBehind(state, args.seen) then
    state.fenced = 1
    saveState(state)
  end
  if state.booked > 0 and isIntact(state, (masterInfo())) then return state end
  return nil
end

-- Names the set of answers that Redis has forgotten. What SQL said of an id holds until it changes.
local function answersVersionOf(state)
  return digits(state.epoch) .. ":" .. digits(state.generation)
end

-- Ends a sidecar's script. WAIT counts only the writes of its own connection, so a call that
-- repeats an earlier answer must write something too.
local function finish(state, result)
  if args.waitFor > 0 then state.touched = state.touched + 1 end
  saveState(state)
  return { state.books, state.epoch, state.seq, state.replicas, answersVersionOf(state), result }
end
