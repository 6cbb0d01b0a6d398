// Turns the schema's validation issues into messages that say how to fix the config.
import { closest, distance } from "fastest-levenshtein";
import type { z } from "zod";
import type { Contradiction } from "../../contracts/config/cross-section.ts";
import { configJsonSchema, type JsonSchema } from "../../contracts/config/json-schema.ts";

export interface Finding {
  path: PropertyKey[];
  part: "key" | "value";
  message: string;
}

export function suggest(name: string, among: readonly string[]): string {
  if (among.length === 0) return "add it there, or remove this";
  const plain = (text: string): string => text.toLowerCase().replace(/[-_]/g, "");
  const nearest = closest(plain(name), among.map(plain));
  const isNear = distance(plain(name), nearest) <= Math.max(2, name.length / 3);
  const meant = among.find((candidate) => plain(candidate) === nearest);
  return isNear ? `did you mean "${meant}"?` : `expected one of ${among.join(", ")}`;
}

function knownKeys(schema: JsonSchema, path: readonly PropertyKey[]): string[] {
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices !== undefined) return [...new Set(choices.flatMap((it) => knownKeys(it, path)))];
  const [step, ...rest] = path;
  if (step === undefined) {
    const names = typeof schema.propertyNames === "object" ? schema.propertyNames.enum : undefined;
    return names?.map(String) ?? Object.keys(schema.properties ?? {});
  }
  const inner = schema.properties?.[String(step)] ?? schema.items ?? schema.additionalProperties;
  return typeof inner === "object" && !Array.isArray(inner) ? knownKeys(inner, rest) : [];
}

function adviceOnKey(path: PropertyKey[], key: string): string {
  // YAML reads "{ max: 100,000 }" as "max: 100" and a key "000".
  if (/^\d+$/.test(key))
    return "inside { }, a comma ends the value, so write a large number as 100_000";
  const known = knownKeys(configJsonSchema(), path);
  return known.includes(key) ? "it belongs to another format, so remove it" : suggest(key, known);
}

function unknownKey(path: PropertyKey[], key: string): Finding {
  const message = `unknown key "${key}"; ${adviceOnKey(path, key)}`;
  return { path: [...path, key], part: "key", message };
}

const KINDS: Record<string, string> = {
  object: "keys and values",
  record: "names, each with its settings",
  array: "a list",
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
};

/** The message for an issue whose schema has none of its own. */
export const defaultMessage: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case "invalid_type": {
      const kind = KINDS[issue.expected] ?? issue.expected;
      if (issue.input === undefined) return `missing; add it, as ${kind}`;
      if (issue.input !== null) return `expected ${kind}`;
      return `empty; give it ${issue.expected === "object" ? `${kind}, or {}` : kind}, or remove it`;
    }
    case "invalid_value": {
      const values = issue.values.map(String);
      if (typeof issue.input !== "string") return `expected one of ${values.join(", ")}`;
      return `unknown value "${issue.input}"; ${suggest(issue.input, values)}`;
    }
    case "too_small":
    case "too_big": {
      if (issue.origin !== "number" && issue.origin !== "int") return undefined;
      if (issue.code === "too_big") {
        return `expected ${issue.inclusive ? "at most" : "less than"} ${issue.maximum}`;
      }
      return `expected ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`;
    }
    default:
      return undefined;
  }
};

function withKeyPath(path: readonly PropertyKey[], message: string): string {
  const steps = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`));
  return `${steps.join("").slice(1)}: ${message}`;
}

export function explainIssue(issue: z.core.$ZodIssue): Finding[] {
  const { path } = issue;
  if (issue.code === "unrecognized_keys") return issue.keys.map((key) => unknownKey(path, key));
  if (issue.code === "invalid_key") {
    return [
      { path, part: "key", message: withKeyPath(path, issue.issues[0]?.message ?? issue.message) },
    ];
  }
  const wantsKeys = issue.code === "invalid_type" && issue.expected === "object";
  const keys = wantsKeys ? ` (its keys: ${knownKeys(configJsonSchema(), path).join(", ")})` : "";
  return [{ path, part: "value", message: withKeyPath(path, issue.message + keys) }];
}

export function explainContradiction({ path, message, unknown }: Contradiction): Finding {
  const advice = unknown === undefined ? "" : `; ${suggest(unknown.name, unknown.among)}`;
  return { path, part: "value", message: withKeyPath(path, message + advice) };
}
