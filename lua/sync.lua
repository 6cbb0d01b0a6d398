-- The ledger's exchange with Redis: says what it has committed, and takes the next entries.
-- args: books, epoch, seq, bookedLinkId, revision, currency, budget, stranded, base, ceiling,
--   largestReward (all from one SQL row), nowMs, retryWindowMs, limit
-- Returns {verdict, replid, state's replid, wanted, unbooked, entries, backfill}, as `ledger-scripts.ts`
--   explains.

-- Each call adds some of the older answers' ids to the forgotten ids: this many more than there are new
-- answers, so that the work is spread over the retry window and is done before its end.
local IDS_AT_ONCE = 250

local replid, info = masterInfo()
local state = readState()
if not state then return { "missing", replid, "", 0, 0, NONE } end

local function report(verdict, entries, backfill)
  saveState(state)
  local unbooked = entries and state.seq - args.seq or 0
  return { verdict, replid, state.replid, state.wanted, unbooked, entries or NONE, backfill }
end

-- Starts the forgotten ids afresh. Those of the answers that are already dropped must come from SQL.
local function newIdHeader()
  redis.call("UNLINK", forgottenIdsKey)
  local backfillAfter = state.hasForgotten == 1 and ""
  return { stamp = stampOf(state), mark = args.mark, count = 0, scanCursor = "0", backfillAfter = backfillAfter }
end

-- Nothing writes to the older answers, so a scan that takes many calls finds them all.
local function scanOlderAnswers(header, count)
  local cursor, fields = unpack(redis.call("HSCAN", olderAnswersKey, header.scanCursor, "COUNT", count))
  local ids = {}
  for i = 1, #fields, 2 do
    if isTransactionSn(fields[i]) then ids[#ids + 1] = fields[i] end
    -- COUNT is only a hint: a hash that Redis keeps packed comes whole, however large it is.
    if #ids == args.limit then
      addForgottenIds(header, ids)
      ids = {}
    end
  end
  addForgottenIds(header, ids)
  header.scanCursor = cursor ~= "0" and cursor
  saveIdHeader(header)
end

if state.books ~= args.books then return report("foreign") end
if state.epoch > args.epoch or (state.epoch == args.epoch and state.booked > args.seq) then
  return report("ahead")
end
if state.epoch < args.epoch then
  state.fenced = 1
  return report("outdated")
end

local from, to = "(" .. digits(args.seq) .. "-0", digits(args.seq + args.limit)
local entries = redis.call("XRANGE", outboxKey, from, to)
local link = entries[1] and entries[1][2][2] or (state.seq == args.seq and state.mark)
local lastSeq = entries[1] and tonumber(string.match(entries[#entries][1], "%d+")) or 0
if args.seq > 0 and (link ~= args.bookedLinkId or lastSeq > state.seq) then
  state.fenced = 1
  return report("diverged")
end
if not isIntact(state, replid) then return report("fenced", entries) end
if args.seq == 0 then return report(state.seq == 0 and "loading" or "current", entries) end

if args.seq > state.booked then
  redis.call("XTRIM", outboxKey, "MINID", digits(args.seq + 1))
  state.booked = args.seq
end
if args.revision > state.revision then
  local isLowered = args.budget < state.budget
  state.revision, state.budget, state.currency = args.revision, args.budget, args.currency
  state.stranded, state.base = args.stranded, args.base
  -- A ceiling from before the last seal is void.
  if args.seq >= state.sealed then state.ceiling = math.max(state.ceiling, args.ceiling) end
  if isLowered then seal(state) end
end
state.largestReward = math.max(state.largestReward, args.largestReward)
followBudget(state)

local fits = state.spent + state.wanted <= state.ceiling
if fits or state.wanted > remainingOf(state) then state.wanted = 0 end
local _, replicas = string.gsub(info, "state=online", "")
state.replicas = replicas

-- An answer is dropped only once SQL has it, and its id is among the forgotten ids.
local isDue = args.nowMs - state.rotatedAtMs >= args.retryWindowMs
local header = readIdHeader(state) or newIdHeader()
local idCount = isDue and args.limit or math.min(args.limit, IDS_AT_ONCE + state.seq - args.seq)
if header.scanCursor then scanOlderAnswers(header, idCount) end
if isDue and state.booked >= state.rotatedSeq and not header.scanCursor then
  rotate(state)
  header.stamp, header.scanCursor = stampOf(state), "0"
  saveIdHeader(header)
end

local shown = redis.call("MGET", budgetKey, statusKey)
if shown[1] ~= digits(remainingOf(state)) or shown[2] ~= statusOf(state) then showState(state) end
return report("current", entries, header.backfillAfter and { header.mark, header.backfillAfter })
