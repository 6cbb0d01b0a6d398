// Reads the text of a script. It reports every problem at once, each with its line.
import { parse as parseYaml } from "yaml";
import type { z } from "zod";
import { SurgegateError } from "../../../contracts/errors.ts";
import { defaultMessage, type Finding, suggest } from "../../../service/config/error-messages.ts";
import { type Problem, YamlFile } from "../../../service/config/yaml-file.ts";
import { leavesOf, mapLeaves } from "./json.ts";
import { BUILT_IN_NAMES, ENVIRONMENT_PREFIX, placeholderNames } from "./placeholders.ts";
import {
  BODY_KEYS,
  type Script,
  scriptSchema,
  sourceSchema,
  type Step,
  stepSchema,
} from "./schema.ts";

/** The keys allowed in the script, in a step and in a saved value, by their depth in the file. */
const KEYS_BY_DEPTH: Record<number, string[]> = {
  0: Object.keys(scriptSchema.shape),
  2: Object.keys(stepSchema.in.shape),
  4: Object.keys(sourceSchema.shape),
};

function scriptError(problems: Problem[]): SurgegateError {
  const sorted = problems.toSorted((a, b) => a.line - b.line);
  const lines = sorted.map((it) => `${it.file}:${it.line}:${it.column} ${it.message}`);
  return new SurgegateError("bad_script", lines.join("\n"));
}

function explainIssue(issue: z.core.$ZodIssue): Finding[] {
  const { path } = issue;
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key) => ({
      path: [...path, key],
      part: "key",
      message: `unknown key "${key}"; ${suggest(key, KEYS_BY_DEPTH[path.length] ?? [])}`,
    }));
  }
  const name = path.findLast((key) => typeof key === "string");
  const cause = issue.code === "invalid_key" ? (issue.issues[0] ?? issue) : issue;
  return [{ path, part: "value", message: `${name}: ${cause.message}` }];
}

function problemWithName(name: string, known: string[], environment: NodeJS.ProcessEnv): string[] {
  if (name.startsWith(ENVIRONMENT_PREFIX)) {
    const variable = name.slice(ENVIRONMENT_PREFIX.length);
    return environment[variable] === undefined
      ? [`the environment has no ${variable}; set it`]
      : [];
  }
  return known.includes(name) ? [] : [`no earlier step saves "${name}"; ${suggest(name, known)}`];
}

function problemWithJson(leaf: unknown, key: unknown): string[] {
  // YAML reads an unquoted {{name}} as a map whose only key is the map { name }.
  if (leaf === null && /^\{ .* \}$/.test(String(key)))
    return ['put a value that starts with "{{" in quotes'];
  const isRounded = Number.isInteger(leaf) && !Number.isSafeInteger(leaf);
  return isRounded
    ? ["this number is too long to send exactly; write the JSON as text under body"]
    : [];
}

/** Finds what the schema cannot see, such as a placeholder that would have no value. */
function checkValues({ steps, environment }: Script): Finding[] {
  const known = [...BUILT_IN_NAMES];
  return steps.flatMap((step, index) => {
    const parts = (["path", "headers", ...BODY_KEYS] as const).map((key) => [key, step[key]]);
    const findings = leavesOf(Object.fromEntries(parts)).flatMap(({ leaf, path }) => {
      const messages =
        typeof leaf === "string"
          ? placeholderNames(leaf).flatMap((name) => problemWithName(name, known, environment))
          : problemWithJson(leaf, path.at(-1));
      return messages.map((message): Finding => ({
        path: ["steps", index, ...path],
        part: "value",
        message,
      }));
    });
    known.push(...Object.keys(step.save));
    return findings;
  });
}

/** The file with every value as it was typed, so that 10.50 and +441632960000 are sent that way. */
function parseAsText(text: string): unknown {
  try {
    return mapLeaves(
      parseYaml(text, { schema: "failsafe", merge: true, logLevel: "error" }),
      (leaf) => leaf ?? "",
    );
  } catch {
    return undefined;
  }
}

export function parseScript(file: string, text: string, environment: NodeJS.ProcessEnv): Script {
  const written = parseAsText(text);
  if (typeof written === "string" || Array.isArray(written)) {
    throw scriptError([
      { file, line: 1, column: 1, message: 'expected "steps:", and under it a list of steps' },
    ]);
  }
  const yaml = new YamlFile(file, text);
  const { value, problems } = yaml.read();
  if (problems.length > 0) throw scriptError(problems);
  const refuse = (findings: Finding[]): SurgegateError =>
    scriptError(
      findings.map(({ path, part, message }) => ({ ...yaml.locate(path, part), message })),
    );

  const { data, error } = scriptSchema.safeParse(written, { error: defaultMessage });
  if (error !== undefined) throw refuse(error.issues.flatMap(explainIssue));

  // A JSON body is the one place where numbers, booleans and null keep their types.
  const typedSteps = (value as { steps: Pick<Step, "json">[] }).steps;
  const steps = data.steps.map((step, index) => ({
    ...step,
    json: typedSteps[index]?.json,
    location: `${file}:${yaml.locate(["steps", index], "key").line}`,
  }));
  const findings = checkValues({ steps, environment });
  if (findings.length > 0) throw refuse(findings);
  return { steps, environment };
}
