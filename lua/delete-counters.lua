-- Drops the counters of days and months that no purchase can reach any more.
-- args: counters (their names)
return redis.call("HDEL", countersKey, unpack(args.counters))
