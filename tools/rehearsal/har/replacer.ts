// Decides what stands in a script for each value of a recorded request: a value saved from an
// earlier answer, an environment variable, the value itself, or nothing.
import { BUILT_IN_NAMES, ENVIRONMENT_PREFIX, escapePlaceholders } from "../script/placeholders.ts";
import type { Source } from "../script/schema.ts";
import type { Entry } from "./entries.ts";
import type { Provenance, RecordedAnswers } from "./provenance.ts";
import { isCardDetail, isCsrfName, isSecret, isSecretSegment, mayHoldSecret } from "./sensitive.ts";

function variableFor(name: string): string {
  return `REHEARSE_${
    name
      .toUpperCase()
      .match(/[A-Z\d]+/g)
      ?.join("_") ?? "VALUE"
  }`;
}

export class ValueReplacer {
  /** What each step must save, by the index of the step. */
  readonly saves = new Map<number, Record<string, Source>>();
  /** The recorded value of each secret, by its variable. Card details have none. */
  readonly secrets = new Map<string, string | undefined>();
  readonly notes = new Set<string>();
  readonly #answers: RecordedAnswers;
  readonly #environment: NodeJS.ProcessEnv;
  readonly #savedNames = new Map<string, string>();
  readonly #variables = new Map<string, string>();

  constructor(answers: RecordedAnswers, environment: NodeJS.ProcessEnv) {
    this.#answers = answers;
    this.#environment = environment;
  }

  /** For a field of a form, a query or a JSON body. Undefined means that it is left out. */
  field(name: string, value: string, entry: Entry): string | undefined {
    if (value === "") return value;
    const lastName = name.split(".").at(-1) ?? name;
    const traced =
      this.#answers.trace(name, value, entry) ?? this.#answers.trace(lastName, value, entry);
    if (traced !== undefined) return this.#saved(lastName, traced);
    if (isCsrfName(name)) return this.#csrfToken(name, this.#answers.guessCsrf(name, false, entry));
    // Played as recorded, a card would be charged once for every visitor.
    if (isCardDetail(name, value)) return this.#secret(name, value, { keepsRecorded: false });
    if (isSecret(name, value)) return this.#secret(name, value, { keepsRecorded: true });
    return escapePlaceholders(value).replaceAll(entry.url.origin, "{{origin}}");
  }

  header(name: string, value: string, entry: Entry): string | undefined {
    if (/idempotency|request-id/.test(name)) return "{{uuid}}";
    const scheme = /^Bearer /i.exec(value)?.[0] ?? "";
    const traced = this.#answers.trace(name, value.slice(scheme.length), entry);
    if (traced !== undefined) return scheme + this.#saved(name, traced);
    if (isCsrfName(name)) return this.#csrfToken(name, this.#answers.guessCsrf(name, true, entry));
    if (!isSecret(name, value))
      return escapePlaceholders(value).replaceAll(entry.url.origin, "{{origin}}");

    // Like a cookie, a recorded credential would make every visitor share one person's session.
    const variable = variableFor(name);
    if (this.#environment[variable] !== undefined) return `{{${ENVIRONMENT_PREFIX}${variable}}}`;
    this.notes.add(`Left out the recorded ${name} header. To send one, set ${variable}.`);
    return undefined;
  }

  path(entry: Entry): string {
    const segments = entry.url.pathname.split("/");
    const replace = (segment: string, index: number): string => {
      const before = segments[index - 1] ?? "";
      const traced = /\d/.test(segment) ? this.#answers.trace(before, segment, entry) : undefined;
      if (traced !== undefined) return this.#saved("id", traced);
      const isSecretLink = isSecretSegment(segments.slice(0, index).join("/"), segment);
      return isSecretLink ? this.#secret("link", segment, { keepsRecorded: true }) : segment;
    };
    return segments.map(replace).join("/").replace(/^\/+/, "/");
  }

  /** For a body that has no named values, such as XML. */
  text(text: string): string {
    return mayHoldSecret(text)
      ? this.#secret("body", text, { keepsRecorded: true })
      : escapePlaceholders(text);
  }

  #csrfToken(name: string, guess: Provenance | undefined): string | undefined {
    if (guess !== undefined) return this.#saved(name, guess);
    this.notes.add(`Left out the token ${name}: the recording does not show where it came from.`);
    return undefined;
  }

  #saved(wantedName: string, { stepIndex, source }: Provenance): string {
    const key = JSON.stringify([stepIndex, source]);
    const base = wantedName.match(/[A-Za-z][\w-]*/g)?.join("_") ?? "value";
    const name =
      this.#savedNames.get(key) ??
      unusedName(base, [...BUILT_IN_NAMES, ...this.#savedNames.values()]);
    this.#savedNames.set(key, name);
    this.saves.set(stepIndex, { ...this.saves.get(stepIndex), [name]: source });
    return `{{${name}}}`;
  }

  #secret(name: string, value: string, { keepsRecorded }: { keepsRecorded: boolean }): string {
    const variable =
      this.#variables.get(value) ?? unusedName(variableFor(name), [...this.secrets.keys()]);
    this.#variables.set(value, variable);
    this.secrets.set(variable, keepsRecorded ? value : undefined);
    return `{{${ENVIRONMENT_PREFIX}${variable}}}`;
  }
}

function unusedName(base: string, taken: string[]): string {
  const names = new Set(taken);
  let name = base;
  for (let count = 2; names.has(name); count += 1) name = `${base}_${count}`;
  return name;
}
