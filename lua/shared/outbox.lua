-- The outbox: every change, in a chain that shows the ledger any gap or fork.

local NONE = {}

-- `records` and `counters` are field, value, field, value, as they are then written.
local function append(state, kind, records, counters)
  local previous = state.mark
  state.seq = state.seq + math.max(1, #records / 2)
  state.mark = args.mark
  if kind == "seal" then state.sealed = state.seq end
  if state.shadow == 0 then
    redis.call(
      "XADD", outboxKey, digits(state.seq) .. "-0",
      "previous", previous, "mark", state.mark, "kind", kind,
      "spent", digits(state.spent), "net", digits(state.net), "corrected", digits(state.corrected),
      "paused", digits(state.paused), "closedAt", digits(state.closedAt),
      "records", table.concat(records, "\n"), "counters", table.concat(counters, "\n")
    )
  end
  if #records > 0 then redis.call("HSET", answersKey, unpack(records)) end
  if #counters > 0 then redis.call("HSET", countersKey, unpack(counters)) end
end

-- Gives back the unspent part of the ceiling. It stays down until the ledger has booked this.
local function seal(state)
  if state.shadow == 0 then state.ceiling = state.spent end
  append(state, "seal", NONE, NONE)
end

local function close(state)
  state.closedAt = state.budget
  seal(state)
  if state.shadow == 1 then return end
  publish("campaign:lifecycle:events", "CAMPAIGN_EXHAUSTED")
  publish("campaign:lifecycle:events:" .. args.campaign, "CAMPAIGN_EXHAUSTED")
end

-- Closes a campaign whose budget is below what it has spent. Only a raise reopens one.
local function followBudget(state)
  if state.closedAt == NEVER then
    if remainingOf(state) < 0 then close(state) end
  elseif state.closedAt ~= state.budget then
    local reopens = state.budget > state.closedAt and remainingOf(state) > 0
    state.closedAt = reopens and NEVER or state.budget
    append(state, "status", NONE, NONE)
  end
end
