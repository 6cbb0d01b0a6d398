// What sidecars and ledgers need from Redis's ACL, and a way to find what a user lacks.
import type { Config } from "../../contracts/config/config.ts";
import { messageOf } from "../../contracts/errors.ts";
import { keysOf, type RedisLink, scriptNamed, WAKE_CHANNEL } from "./scripts.ts";

const LIFECYCLE_CHANNEL = "campaign:lifecycle:events";

/** One use of every command that the services and their scripts send, other than those on channels. */
function sampleCommands(key: string): string[][] {
  const samples = [
    "EVAL script 0",
    "EVALSHA sha 0",
    "INFO",
    "WAIT 1 1",
    "EXISTS key",
    "OBJECT ENCODING key",
    "RENAME key key",
    "UNLINK key",
    "GET key",
    "MGET key",
    "MSET key value",
    "HDEL key field",
    "HGET key field",
    "HGETALL key",
    "HLEN key",
    "HMGET key field",
    "HSCAN key 0",
    "HSET key field value",
    "XADD key * field value",
    "XRANGE key - +",
    "XTRIM key MINID 1",
  ];
  return samples.map((sample) => sample.split(" ").map((word) => (word === "key" ? key : word)));
}

/** The rules of an ACL user that has all that is needed. `SELECT` is for a URL with a database number. */
export const ACL_RULES = [
  "~campaign:* ~shadow:campaign:* &campaign:* +publish +subscribe +select",
  ...sampleCommands("").map(([command = ""]) => `+${command.toLowerCase()}`),
].join(" ");

export interface MissingPermissions {
  /** Without these commands or keys, rewards stay pending. */
  required: string[];
  /** Without these uses of channels, every decision is still made. */
  channels: string[];
}

interface Probe {
  kind: keyof MissingPermissions;
  /** How to name the permission to a person. */
  label: string;
  words: string[];
}

function probesFor(campaign: string, isShadow: boolean): Probe[] {
  const keys = [...keysOf(campaign), ...(isShadow ? keysOf(campaign, "shadow:") : [])];
  const channelUses = [
    ["SUBSCRIBE", WAKE_CHANNEL],
    ["PUBLISH", WAKE_CHANNEL, "message"],
    ["PUBLISH", LIFECYCLE_CHANNEL, "message"],
    ["PUBLISH", `${LIFECYCLE_CHANNEL}:${campaign}`, "message"],
  ];
  return [
    ...keys.map((key): Probe => {
      return { kind: "required", label: `the key ${key}`, words: ["EVALSHA", "sha", "1", key] };
    }),
    ...sampleCommands(keys[0] ?? "").map((words): Probe => {
      return { kind: "required", label: words[0] ?? "", words };
    }),
    ...channelUses.map((words): Probe => {
      return { kind: "channels", label: words.slice(0, 2).join(" "), words };
    }),
  ];
}

/** Lists the permissions that the campaigns need and the connection's user lacks. It changes nothing. */
export async function missingPermissions(
  redis: RedisLink,
  { campaigns, mode }: Pick<Config, "campaigns" | "mode">,
): Promise<MissingPermissions> {
  const probes = Object.entries(campaigns).flatMap(([name, rules]) =>
    probesFor(name, (rules.mode ?? mode) === "shadow"),
  );
  const args = JSON.stringify({ commands: probes.map(({ words }) => words) });
  let allowed: (1 | null)[];
  try {
    const call = { script: scriptNamed("check-acl"), keys: [], args, waitFor: 0 };
    allowed = (await redis.run(call)).reply as typeof allowed;
  } catch (error) {
    if (!messageOf(error).startsWith("NOPERM")) throw error;
    return { required: ["EVAL or EVALSHA"], channels: [] };
  }
  const refused = probes.filter((_, index) => allowed[index] !== 1);
  const labelsOf = (kind: Probe["kind"]): string[] => [
    ...new Set(refused.filter((probe) => probe.kind === kind).map(({ label }) => label)),
  ];
  return { required: labelsOf("required"), channels: labelsOf("channels") };
}
