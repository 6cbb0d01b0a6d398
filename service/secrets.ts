import { readFileSync } from "node:fs";
import { messageOf, SurgegateError } from "../contracts/errors.ts";
import { MIN_SECRET_LENGTH } from "../contracts/tokens/keys.ts";

export type SecretName = `SURGEGATE_${string}`;

function longEnough(name: SecretName, key: string | undefined): string {
  if (key !== undefined && key.length >= MIN_SECRET_LENGTH) return key;
  throw new SurgegateError(
    "bad_secret",
    `set ${name} (or ${name}_FILE) to at least ${MIN_SECRET_LENGTH} random characters, ` +
      'for example from "openssl rand -hex 32"',
  );
}

/** Secrets by name. Each comes from the variable NAME, or from the file that NAME_FILE names. */
export class Secrets {
  readonly #environment: NodeJS.ProcessEnv;

  constructor(environment: NodeJS.ProcessEnv) {
    this.#environment = environment;
  }

  optional(name: SecretName): string | undefined {
    const file = this.#environment[`${name}_FILE`];
    if (!file) return this.#environment[name]?.trim() || undefined;
    try {
      return readFileSync(file, "utf8").trim() || undefined;
    } catch (cause) {
      throw new SurgegateError("bad_secret", `${name}_FILE: ${messageOf(cause)}`, { cause });
    }
  }

  /** The secrets among `names` that are set. */
  present(names: readonly SecretName[]): Record<string, string> {
    const entries = names.map((name) => [name, this.optional(name)]);
    return Object.fromEntries(entries.filter(([, secret]) => secret !== undefined));
  }

  /** One of Surgegate's own keys. Throws if it is missing or too short. */
  key(name: SecretName): string {
    return longEnough(name, this.optional(name));
  }

  /** One such key, or during a rotation several, joined by commas. */
  keys(name: SecretName): [string, ...string[]] {
    const [first, ...others] = this.optional(name)?.split(/\s*,\s*/) ?? [];
    return [longEnough(name, first), ...others.map((key) => longEnough(name, key))];
  }
}
