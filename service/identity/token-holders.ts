// Who holds each API token, and the control key.
import { hash } from "node:crypto";
import { SurgegateError } from "../../contracts/errors.ts";
import { parseTokens, readTokenEntries } from "../../contracts/tokens/api-tokens.ts";
import type { Secrets } from "../secrets.ts";
import type { Caller } from "./caller.ts";

// Callers are looked up by digest, so the time that a look-up takes says nothing about a token.
const digest = (token: string): string => hash("sha256", token);

type Entry = Caller & { token: string };

export class TokenHolders {
  #callers = new Map<string, Caller>();
  readonly #controlKey: Entry[] = [];

  /** Throws if an entry is malformed, or if two share a token. */
  constructor(secrets: Secrets) {
    if (secrets.optional("SURGEGATE_CONTROL_KEY") !== undefined) {
      const token = secrets.key("SURGEGATE_CONTROL_KEY");
      this.#controlKey.push({ name: "surgegate", roles: ["control"], token });
    }
    this.replace(secrets.optional("SURGEGATE_TOKENS") ?? "");
  }

  /**
   * Puts a new list of tokens in force. If the list has a fault, its sound entries are put in force
   * before this throws, so that a slip on one line cannot keep a removed token alive.
   */
  replace(text: string): void {
    const entries = readTokenEntries(text).filter(({ isValid }) => isValid);
    const callers = new Map<string, Caller>();
    let shared: string | undefined;
    const all: Entry[] = [...entries, ...this.#controlKey];
    for (const [token, holders] of Map.groupBy(all, (it) => it.token)) {
      // A shared token would give one caller the other's roles, and the log the wrong name. So it
      // belongs to nobody, unless it is the control key.
      const controlKey = this.#controlKey.find((it) => it.token === token);
      const [first, second] = holders;
      const holder = second === undefined ? first : controlKey;
      if (holder) callers.set(digest(token), { name: holder.name, roles: holder.roles });
      if (second === undefined) continue;
      const other = controlKey ? "SURGEGATE_CONTROL_KEY" : second.name;
      shared ??= `${first?.name} in SURGEGATE_TOKENS has the same secret as ${other}; give each its own`;
    }
    this.#callers = callers;
    // This throws for the first malformed entry.
    parseTokens(text);
    if (shared !== undefined) throw new SurgegateError("bad_secret", shared);
  }

  holderOf(token: string): Caller | undefined {
    return this.#callers.get(digest(token));
  }
}
