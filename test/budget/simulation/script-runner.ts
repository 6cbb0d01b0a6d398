// Runs the product's Lua on a real Redis. Each simulated server is a prefix of its keys, so that
// servers can be copied, rolled back and split. Only the answer to INFO is the simulation's own.
import { Redis } from "ioredis";
import { scriptNamed } from "../../../budget/store/scripts.ts";
import type { Program } from "../../../tools/programs/child.ts";
import { startRedis } from "../../../tools/stack/redis.ts";
import { scratchFolder } from "../../support/fixtures.ts";

/** Faults to plant, each a change to the text of the scripts as they are loaded. */
export const PLANTS: Record<string, [correct: string, faulty: string]> = {
  "no-fence": ["state.replid ~= replid", "false"],
  "no-ceiling": ["spent + reward > ceiling", "false"],
  "no-ask-for-old-ids": ['then return "ask" end', "then end"],
  "early-refund-answer": ["or seq <= state.booked", "or true"],
  "early-pause-answer": ["state.ceilingReleasedSeq <= state.booked", "true"],
  "clamped-counters": ["]] = digits(value)", "]] = digits(math.max(0, value))"],
};

const wrapped = (source) => `
local real, wrote = redis, 0
local WRITES = { HSET = 1, HDEL = 1, MSET = 1, SET = 1, XADD = 1, XTRIM = 1, UNLINK = 1, RENAME = 1 }
local redis = setmetatable({}, { __index = real })
function redis.call(command, ...)
  if command == "INFO" then return ARGV[#ARGV] end
  wrote = WRITES[command] or wrote
  return real.call(command, ...)
end
local reply = (function() ${source}
end)()
return { wrote, reply }`;

const COPY = `
for i = 1, #KEYS, 2 do
  redis.call("DEL", KEYS[i + 1])
  redis.call("COPY", KEYS[i], KEYS[i + 1])
end`;

const RESTORE = `
for i = 1, #KEYS, 2 do
  local dump = redis.call("DUMP", KEYS[i])
  redis.call("DEL", KEYS[i + 1])
  if dump then redis.call("RESTORE", KEYS[i + 1], 0, dump) end
end`;

export async function startScriptRunner({
  plant,
  program,
}: { plant?: string; program?: Program } = {}) {
  const sources = ["grant", "read"].map((name) => scriptNamed(name).source);
  if (plant !== undefined && !sources.some((source) => source.includes(PLANTS[plant][0]))) {
    throw new Error(`cannot plant ${plant}: the scripts no longer contain ${PLANTS[plant][0]}`);
  }
  const folder = scratchFolder();
  const server = await startRedis({ dataDir: folder.path, program, args: ["--appendonly", "no"] });
  const redis = new Redis(server.url, { enableAutoPipelining: true });
  const shas = new Map();
  let histories = 0;

  function load({ source }) {
    if (plant === undefined) return redis.script("LOAD", wrapped(source));
    const [correct, faulty] = PLANTS[plant];
    return redis.script("LOAD", wrapped(source.replaceAll(correct, faulty)));
  }

  return {
    redis,
    newPrefix: () => `${++histories}:`,
    async run(prefix, { script, keys, args }, info) {
      if (!shas.has(script.name)) shas.set(script.name, load(script));
      const sha = await shas.get(script.name);
      const own = keys.map((key) => prefix + key);
      const [wrote, reply = null] = await redis.evalsha(sha, own.length, own, args, info);
      return { wrote: wrote === 1, reply };
    },
    /** As they are in memory, or else by way of DUMP and RESTORE. */
    copy(keys, from, to, { isDumped = false } = {}) {
      const pairs = keys.flatMap((key) => [from + key, to + key]);
      return redis.eval(isDumped ? RESTORE : COPY, pairs.length, pairs);
    },
    async [Symbol.asyncDispose]() {
      redis.disconnect();
      await server.stop("SIGKILL");
      folder.remove();
    },
  };
}
