// The Lua scripts, their keys, and the one way to run them.
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { packageFile } from "../../service/package-file.ts";

export type ScriptName =
  | "grant"
  | "quote"
  | "read"
  | "refund"
  | "pause"
  | "shadow"
  | "sync"
  | "release-ceiling"
  | "load-begin"
  | "load"
  | "backfill-ids"
  | "correct"
  | "delete-counters"
  | "read-old-epoch"
  | "freeze"
  | "scan"
  | "check-acl"
  | "inspect";

export interface Script {
  name: ScriptName;
  source: string;
  sha: string;
}

export interface ScriptCall {
  script: Script;
  keys: readonly string[];
  /** The script's arguments as one JSON object, which it gets as `ARGV[1]`. */
  args: string;
  /** Replicas to WAIT for on the same connection, straight after the script. */
  waitFor: number;
}

export interface ScriptResult {
  reply: unknown;
  /** How many replicas acknowledged the write. It is 0 if there was no WAIT. */
  acknowledged: number;
}

/** All that the sidecar and the ledger need of Redis. A rejected call may still have run. */
export interface RedisLink {
  run(call: ScriptCall): Promise<ScriptResult>;
}

// Redis has no `require`, so these files go in front of every script. Each may use those before it, and
// `.luacheckrc` lists them in the same order.
const SHARED = ["state", "fence", "outbox", "answers", "forgotten-ids", "reward"].map(
  (name) => `shared/${name}`,
);
const scripts = new Map<ScriptName, Script>();

export function scriptNamed(name: ScriptName): Script {
  let script = scripts.get(name);
  if (script === undefined) {
    const files = [...SHARED, name].map((file) => packageFile(`lua/${file}.lua`));
    const source = files.map((file) => readFileSync(file, "utf8")).join("\n");
    script = { name, source, sha: hash("sha1", source) };
    scripts.set(name, script);
  }
  return script;
}

const KEY_KINDS = [
  "state",
  "budget",
  "status",
  "outbox",
  "answers",
  "older-answers",
  "counters",
  "forgotten-ids",
];

/** The `KEYS` of every script. The braces keep them in one slot of a cluster. */
export function keysOf(campaign: string, prefix = ""): string[] {
  return KEY_KINDS.map((kind) => `${prefix}campaign:${kind}:{${campaign}}`);
}

/** A script publishes a campaign's name here when a caller is waiting for the ledger to sync. */
export const WAKE_CHANNEL = "campaign:ledger:wake";
