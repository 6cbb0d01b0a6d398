// Makes a script from a HAR file, which a browser's developer tools save of a visit.
import { stringify } from "yaml";
import { SurgegateError } from "../../../contracts/errors.ts";
import { MAX_STEPS, type Script, stepSchema, type WrittenStep } from "../script/schema.ts";
import { parseEntries } from "./entries.ts";
import { selectExchanges } from "./exchanges.ts";
import { RecordedAnswers } from "./provenance.ts";
import { ValueReplacer } from "./replacer.ts";
import { stepOf } from "./steps.ts";

const MAX_HOSTS_NAMED = 10;

export interface Recording {
  steps: { written: WrittenStep; location: string }[];
  /** The recorded value of each secret, by the variable that stands for it. Card details have none. */
  secrets: Map<string, string | undefined>;
  /** What was kept and left out, for the user. */
  notes: string[];
}

export interface RecordingOptions {
  /** The site that will get the load, if that is known yet. */
  url?: string;
  environment: NodeJS.ProcessEnv;
}

function describeOtherHosts(hosts: string[]): string[] {
  if (hosts.length === 0) return [];
  const more = hosts.length > MAX_HOSTS_NAMED ? ` and ${hosts.length - MAX_HOSTS_NAMED} more` : "";
  return [`Left out the requests to ${hosts.slice(0, MAX_HOSTS_NAMED).join(", ")}${more}.`];
}

export async function parseRecording(
  file: string,
  text: string,
  options: RecordingOptions,
): Promise<Recording> {
  const entries = parseEntries(file, text);
  const { origin, exchanges, otherHosts } = selectExchanges(
    entries,
    options.url && new URL(options.url).origin,
  );
  if (exchanges.length === 0) {
    const advice = "open the Network tab before the visit, and turn on Preserve log";
    throw new SurgegateError(
      "bad_script",
      `${file} has no answered request for a page or an API; ${advice}`,
    );
  }
  if (exchanges.length > MAX_STEPS) {
    const count = `${exchanges.length} requests to play, and a script has at most ${MAX_STEPS}`;
    throw new SurgegateError("bad_script", `${file} has ${count}; record a shorter visit`);
  }

  const answers = new RecordedAnswers();
  const replacer = new ValueReplacer(answers, options.environment);
  const steps: Recording["steps"] = [];
  for (const [index, exchange] of exchanges.entries()) {
    const written = await stepOf(exchange, exchanges[index + 1], replacer);
    steps.push({ written, location: `${file} entry ${exchange.first.number}` });
    answers.add(exchange);
  }
  for (const [index, { written }] of steps.entries()) written.save = replacer.saves.get(index);

  const kept = `${file}: ${steps.length} steps to ${origin}, from ${entries.length} recorded requests.`;
  return {
    steps,
    secrets: replacer.secrets,
    notes: [kept, ...describeOtherHosts(otherHosts), ...replacer.notes],
  };
}

/** A secret is played as it was recorded, unless the environment has its variable. */
export function scriptOf(recording: Recording, givenEnvironment: NodeJS.ProcessEnv): Script {
  const environment = { ...Object.fromEntries(recording.secrets), ...givenEnvironment };
  const missing = [...recording.secrets.keys()].filter(
    (variable) => environment[variable] === undefined,
  );
  if (missing.length > 0) {
    const advice = `set ${missing.join(" and ")} to those of a test card`;
    throw new SurgegateError("bad_script", `Recorded card details are never played; ${advice}`);
  }
  const steps = recording.steps.map(({ written, location }) => {
    const { data, error } = stepSchema.safeParse(written);
    if (error === undefined) return { ...data, location };
    const [issue] = error.issues;
    throw new SurgegateError(
      "bad_script",
      `${location}: ${issue?.path.join(".")}: ${issue?.message}`,
    );
  });
  return { steps, environment };
}

/** The script as a file to edit. It holds no recorded secret. */
export function scriptText({ steps, secrets }: Recording): string {
  const variables = [...secrets.keys()].join(", ");
  const comment = variables && `# Set these in the environment: ${variables}\n`;
  const script = { version: 1, steps: steps.map(({ written }) => written) };
  return comment + stringify(script, { lineWidth: 0, aliasDuplicateObjects: false });
}
