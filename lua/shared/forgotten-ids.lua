-- The set of ids whose answers Redis has dropped. An id outside this set is new, so SQL need not be asked.
--
-- An id is kept as a fingerprint: 6 bytes of its SHA-1. Two ids that share one cost a needless look-up
-- in SQL and nothing else. Each field of the hash is a bucket of fingerprints, joined into one string.
-- The table grows by linear hashing, one bucket at a time, so that it is small for a small campaign and
-- no call ever has to rebuild it.
--
-- The field "header" describes the rest, as JSON. Being in the same key, it is evicted or restored
-- together with the buckets.
--   stamp: what `stampOf` gave when the set was last in step with the answers
--   mark: the unique id of this attempt to build the set. The scripts call it `setId`
--   count: fingerprints in all buckets
--   scanCursor: how far the older answers have been added, or false once they all are
--   backfillAfter: the last id that was added from SQL, or false once none is missing
local FINGERPRINT_BYTES = 6
local IDS_PER_BUCKET = 64
-- This bounds the memory. Once the set is full, SQL is asked about every id that has no answer in Redis.
local MAX_FORGOTTEN_IDS = 100000000

-- The stamp changes whenever answers are dropped or reloaded, also by a release that does not keep this set.
local function stampOf(state)
  return state.replid .. ":" .. answersVersionOf(state)
end

-- Returns the header, unless the set is missing or out of step.
local function readIdHeader(state)
  local text = redis.call("HGET", forgottenIdsKey, "header")
  local header = text and cjson.decode(text)
  if not header or header.stamp ~= stampOf(state) then return nil end
  header.setId, header.mark = header.mark, nil
  return header
end

local function saveIdHeader(header)
  local fields = {}
  for name, value in pairs(header) do fields[name == "setId" and "mark" or name] = value end
  redis.call("HSET", forgottenIdsKey, "header", cjson.encode(fields))
end

local function fingerprintOf(id)
  local hex = redis.sha1hex(id)
  return struct.pack("<I3I3", tonumber(string.sub(hex, 1, 6), 16), tonumber(string.sub(hex, 7, 12), 16))
end

local function bucketCountFor(idCount)
  return 1 + math.floor(idCount / IDS_PER_BUCKET)
end

-- The lowest power of two above `number`.
local function powerOfTwoAbove(number)
  local _, exponent = math.frexp(number)
  return 2 ^ exponent
end

-- The low bits of a fingerprint number its bucket. Until that bucket exists, one bit fewer is used.
local function bucketOf(fingerprint, bucketCount)
  local range = powerOfTwoAbove(bucketCount - 1)
  local bucket = struct.unpack("<I3", fingerprint) % range
  return digits(bucket < bucketCount and bucket or bucket - range / 2)
end

local function bucketContains(bucket, fingerprint)
  local at = string.find(bucket, fingerprint, 1, true)
  -- A match that straddles two fingerprints does not count.
  while at and at % FINGERPRINT_BYTES ~= 1 do at = string.find(bucket, fingerprint, at + 1, true) end
  return at ~= nil
end

-- Returns three lists, with an item for each id: its fingerprint, its bucket's name, and that bucket or false.
local function readBuckets(header, ids)
  local fingerprints, names, bucketCount = {}, {}, bucketCountFor(header.count)
  for i, id in ipairs(ids) do
    fingerprints[i] = fingerprintOf(id)
    names[i] = bucketOf(fingerprints[i], bucketCount)
  end
  return fingerprints, names, redis.call("HMGET", forgottenIdsKey, unpack(names))
end

-- Creates a bucket by splitting the one that has held its fingerprints so far.
local function addBucket(number)
  local name, source = digits(number), digits(number - powerOfTwoAbove(number) / 2)
  local shared = redis.call("HGET", forgottenIdsKey, source) or ""
  local parts = { [name] = {}, [source] = {} }
  for at = 1, #shared, FINGERPRINT_BYTES do
    local fingerprint = string.sub(shared, at, at + FINGERPRINT_BYTES - 1)
    table.insert(parts[bucketOf(fingerprint, number + 1)], fingerprint)
  end
  redis.call("HSET", forgottenIdsKey, name, table.concat(parts[name]), source, table.concat(parts[source]))
end

-- Adds up to a few thousand ids. The caller saves the header.
local function addForgottenIds(header, ids)
  if #ids == 0 or header.count >= MAX_FORGOTTEN_IDS then return end
  local firstNewBucket = bucketCountFor(header.count)
  local fingerprints, names, buckets = readBuckets(header, ids)
  local changed, fields = {}, {}
  for i, name in ipairs(names) do
    local bucket = changed[name] or buckets[i] or ""
    if not bucketContains(bucket, fingerprints[i]) then
      changed[name], header.count = bucket .. fingerprints[i], header.count + 1
    end
  end
  for name, bucket in pairs(changed) do
    fields[#fields + 1] = name
    fields[#fields + 1] = bucket
  end
  if #fields > 0 then redis.call("HSET", forgottenIdsKey, unpack(fields)) end
  for number = firstNewBucket, bucketCountFor(header.count) - 1 do addBucket(number) end
end

-- Returns, for each id, whether Redis may have dropped its answer. It never misses a dropped one.
local function mayBeForgotten(state, ids)
  if state.hasForgotten == 0 then return NONE end
  local header, found = readIdHeader(state), {}
  if not header or header.backfillAfter or header.count >= MAX_FORGOTTEN_IDS then
    for i = 1, #ids do found[i] = true end
    return found
  end
  local fingerprints, _, buckets = readBuckets(header, ids)
  for i = 1, #ids do found[i] = bucketContains(buckets[i] or "", fingerprints[i]) end
  return found
end
