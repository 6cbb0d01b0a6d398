-- Asks the ACL whether this connection's user may run some commands. Runs none of them, and needs no keys.
-- args: commands (each a list of words)
-- Returns, for each, 1 if it is allowed.
local allowed = {}
for i, words in ipairs(args.commands) do allowed[i] = redis.acl_check_cmd(unpack(words)) end
return allowed
