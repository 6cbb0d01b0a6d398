import QuickLRU from "quick-lru";

const TOKENS_KEPT = 10_000;

/** A small integer made of a token's last characters, which are random. Tokens may share one. */
function hashOf(token: string): number {
  let hash = 0;
  for (let back = 2; back <= 5; back++) hash = (hash << 7) | token.charCodeAt(token.length - back);
  return hash;
}

/** Remembers what recent tokens were found to hold. */
export class TokenCache<Value> {
  /** Only says whether `#values` is worth asking, so a shared hash costs time and nothing else. */
  readonly #hashes = new QuickLRU<number, true>({ maxSize: TOKENS_KEPT });
  readonly #values = new QuickLRU<string, Value>({ maxSize: TOKENS_KEPT });

  get(token: string): Value | undefined {
    // QuickLRU's `get` would store this string as the key again, in place of the copy from `set`.
    return this.#hashes.has(hashOf(token)) ? this.#values.peek(token) : undefined;
  }

  set(token: string, value: Value): void {
    this.#hashes.set(hashOf(token), true);
    // The token is copied, because a slice of a Cookie header keeps the whole header in memory.
    this.#values.set(structuredClone(token), value);
  }

  /** Keeps the token only from its second use on. To note its hash is far cheaper than to keep it. */
  setIfRepeated(token: string, value: Value): void {
    const hash = hashOf(token);
    if (this.#hashes.has(hash)) this.set(token, value);
    else this.#hashes.set(hash, true);
  }
}
