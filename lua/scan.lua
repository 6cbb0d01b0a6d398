-- Reads one page of a frozen campaign's answers or counters. Writes nothing.
-- args: hash ("answers", "olderAnswers" or "counters"), cursor
-- Returns {the next cursor, {name, value, ...}}
local keys = { answers = answersKey, olderAnswers = olderAnswersKey, counters = countersKey }
local cursor, page = unpack(redis.call("HSCAN", keys[args.hash], args.cursor, "COUNT", 1000))

local fields = {}
for i = 1, #page, 2 do
  -- This leaves out each hash's own bookkeeping fields.
  if isTransactionSn(page[i]) then
    fields[#fields + 1] = page[i]
    fields[#fields + 1] = page[i + 1]
  end
end
return { cursor, fields }
