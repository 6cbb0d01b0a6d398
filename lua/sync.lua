-- Tells Redis what the ledger has committed, and returns the outbox entries that it has yet to book.
-- args: books, epoch, seq, bookedLinkId, revision, currency, budget, stranded, base, ceiling,
--   largestReward (all from one SQL row), nowMs, retryWindowMs, limit
-- Returns {verdict, the server's replid, the state's replid, waitingReward, unbooked, entries, backfill}.
--   `SyncReport` in `budget/store/ledger-scripts.ts` explains each.

-- Each call adds some of the older answers' ids to the forgotten ids: this many more than there are new
-- answers, so that the work is spread over the retry window and is done before its end.
local IDS_AT_ONCE = 250

local replid, info = masterInfo()
local state = readState()
if not state then return { "missing", replid, "", 0, 0, NONE } end

local function report(verdict, entries, backfill)
  saveState(state)
  local unbooked = entries and state.seq - args.seq or 0
  return { verdict, replid, state.replid, state.waitingReward, unbooked, entries or NONE, backfill }
end

-- Starts the forgotten ids afresh. Those of the answers that are already dropped must come from SQL.
local function newIdHeader()
  redis.call("UNLINK", forgottenIdsKey)
  local backfillAfter = state.hasForgotten == 1 and ""
  return { stamp = stampOf(state), setId = args.linkId, count = 0, scanCursor = "0", backfillAfter = backfillAfter }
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

-- The outbox must continue from the last entry that the ledger booked, and must not run past the state.
local entries = entriesAfter(args.seq, digits(args.seq + args.limit))
local continuesBooks = state.seq == args.seq and state.linkId == args.bookedLinkId
if #entries > 0 then
  local first, last = parseEntry(entries[1]), parseEntry(entries[#entries])
  continuesBooks = first.previous == args.bookedLinkId and last.seq <= state.seq
end
if args.seq > 0 and not continuesBooks then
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
  -- A ceiling that the ledger set before it booked the last release must not undo that release.
  if args.seq >= state.ceilingReleasedSeq then state.ceiling = math.max(state.ceiling, args.ceiling) end
  if isLowered then releaseCeiling(state) end
end
state.largestReward = math.max(state.largestReward, args.largestReward)
followBudget(state)

local fits = state.spent + state.waitingReward <= state.ceiling
if fits or state.waitingReward > remainingOf(state) then state.waitingReward = 0 end
local _, replicas = string.gsub(info, "state=online", "")
state.replicas = replicas

-- An answer is dropped only once SQL has it, and its id is among the forgotten ids.
local isDue = args.nowMs - state.rotatedAtMs >= args.retryWindowMs
local header = readIdHeader(state) or newIdHeader()
local idCount = isDue and args.limit or math.min(args.limit, IDS_AT_ONCE + state.seq - args.seq)
if header.scanCursor then scanOlderAnswers(header, idCount) end
if isDue and state.booked >= state.rotatedSeq and not header.scanCursor then
  rotateAnswers(state)
  header.stamp, header.scanCursor = stampOf(state), "0"
  saveIdHeader(header)
end

-- Another program may have written to the public keys.
local publicBudget, publicStatus = unpack(redis.call("MGET", budgetKey, statusKey))
if publicBudget ~= digits(remainingOf(state)) or publicStatus ~= statusOf(state) then writePublicKeys(state) end
return report("current", entries, header.backfillAfter and { header.setId, header.backfillAfter })
