-- The outbox is a stream of every change, which the ledger books. Each entry names the link id of the
-- entry before it, so the ledger notices if entries were lost or replaced.

-- The kind of entry that releases the ceiling, as format 1 spells it.
local CEILING_RELEASED = "seal"

-- Appends an entry, and writes its records and counters. Both lists are name, value, name, value...
local function appendEntry(state, kind, records, counters)
  local previous = state.linkId
  state.seq = state.seq + math.max(1, #records / 2)
  state.linkId = args.linkId
  if state.shadow == 0 then
    redis.call(
      "XADD", outboxKey, digits(state.seq) .. "-0",
      "previous", previous, "mark", state.linkId, "kind", kind,
      "spent", digits(state.spent), "net", digits(state.net), "corrected", digits(state.corrected),
      "paused", digits(state.paused), "closedAt", digits(state.closedAt),
      "records", table.concat(records, "\n"), "counters", table.concat(counters, "\n")
    )
  end
  if #records > 0 then redis.call("HSET", answersKey, unpack(records)) end
  if #counters > 0 then redis.call("HSET", countersKey, unpack(counters)) end
end

-- Reads the entries after a position. The other arguments go to XRANGE: the last position, and a COUNT.
local function entriesAfter(seq, ...)
  return redis.call("XRANGE", outboxKey, "(" .. digits(seq) .. "-0", ...)
end

-- Turns one of XRANGE's entries into a table of the fields that `appendEntry` wrote, and its `seq`.
local function parseEntry(rawEntry)
  local streamId, fields = unpack(rawEntry)
  local entry = { seq = tonumber(string.sub(streamId, 1, -#"-0" - 1)) }
  for i = 1, #fields, 2 do entry[fields[i]] = fields[i + 1] end
  return entry
end

-- A refund's entry has one record, so its `records` is the transaction's id, a line break and the record.
local function refundedTransactionOf(entry)
  return string.sub(entry.records, 1, string.find(entry.records, "\n", 1, true) - 1)
end

-- Lowers the ceiling to what is spent, so that losing Redis afterwards strands nothing. The ledger can
-- raise it again once it has booked this entry.
local function releaseCeiling(state)
  if state.shadow == 0 then state.ceiling = state.spent end
  appendEntry(state, CEILING_RELEASED, NONE, NONE)
  state.ceilingReleasedSeq = state.seq
end

local function closeCampaign(state)
  state.closedAt = state.budget
  releaseCeiling(state)
  if state.shadow == 1 then return end
  publish("campaign:lifecycle:events", "CAMPAIGN_EXHAUSTED")
  publish("campaign:lifecycle:events:" .. args.campaign, "CAMPAIGN_EXHAUSTED")
end

-- Closes a campaign whose budget is below what it has spent. A closed one reopens only if its budget is raised.
local function followBudget(state)
  if state.closedAt == NOT_CLOSED then
    if remainingOf(state) < 0 then closeCampaign(state) end
  elseif state.closedAt ~= state.budget then
    local reopens = state.budget > state.closedAt and remainingOf(state) > 0
    state.closedAt = reopens and NOT_CLOSED or state.budget
    appendEntry(state, "status", NONE, NONE)
  end
end
