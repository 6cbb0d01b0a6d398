-- Reads the outbox without regard to its chain, for what a rolled-back Redis went on to decide.
-- args: after
return redis.call("XRANGE", outboxKey, "(" .. digits(args.after) .. "-0", "+", "COUNT", 16)
