-- A Redis that may have lost writes is fenced: it decides nothing until the ledger has reloaded it.

-- Returns the replication id and the text of INFO's replication section. It fails on a replica.
local function masterInfo()
  local info = redis.call("INFO", "replication")
  if not string.find(info, "role:master", 1, true) then error("READONLY this server is a replica") end
  local _, last = string.find(info, "master_replid:", 1, true)
  return string.sub(info, last + 1, last + 40), info
end

-- Whether this server has every write of the epoch. Promotion and restart change the replication id.
-- Eviction, FLUSHALL and RESTORE do not, so the keys are checked too.
local function isIntact(state, replid)
  if state.fenced == 1 or state.replid ~= replid then return false end
  local epoch = digits(state.epoch)
  return redis.call("OBJECT", "ENCODING", stateKey) == state.encoding
    and redis.call("HGET", answersKey, "") == epoch
    and redis.call("HGET", olderAnswersKey, "") == epoch
    and redis.call("HGET", countersKey, "") == epoch
    and (state.seq == 0 or redis.call("EXISTS", outboxKey) == 1)
end

-- A server whose memory was rolled back looks intact, so each sidecar sends the latest position it has seen.
local function isBehind(state, seen)
  if seen.books ~= state.books then return false end
  return seen.epoch > state.epoch or (seen.epoch == state.epoch and seen.seq > state.seq)
end

-- A message is only a hint, and an ACL may forbid it. Redis does not undo a script that fails halfway,
-- so a failure to publish is ignored.
local function publish(channel, message)
  redis.pcall("PUBLISH", channel, message)
end

-- Without this message, the ledger still syncs within a tenth of a second.
local function wakeLedger()
  publish("campaign:ledger:wake", args.campaign)
end

-- Returns the state, or nil if the campaign is fenced or not yet loaded.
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

-- This changes whenever Redis drops answers. If SQL had no answer for an id under one version, and Redis
-- has none under the same version, then the id is new.
local function answersVersionOf(state)
  return digits(state.epoch) .. ":" .. digits(state.generation)
end

-- Saves the state, and wraps a result for `budget/store/sidecar-scripts.ts`. WAIT counts only the writes of
-- its own connection, so a call that repeats an earlier answer must write something too.
local function sidecarReply(state, result)
  if args.waitFor > 0 then state.touched = state.touched + 1 end
  saveState(state)
  return { state.books, state.epoch, state.seq, state.replicas, answersVersionOf(state), result }
end
