export const PASS_HEADER = "Surgegate-Pass";
export const TICKET_HEADER = "Surgegate-Ticket";
const END_PASS_HEADER = "Surgegate-End-Pass";

type TokenName = typeof PASS_HEADER | typeof TICKET_HEADER;

export interface TokenStorage {
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
}

function memoryStorage(): TokenStorage {
  const items = new Map<string, string>();
  return {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => items.set(key, value),
  };
}

/** The `exp` claim of a pass, or 0 for anything else. */
function expiryOf(pass: string | null): number {
  try {
    const claims = (pass?.split(".")[1] ?? "").replace(/-/g, "+").replace(/_/g, "/");
    return (JSON.parse(atob(claims)) as { exp: number }).exp;
  } catch {
    return 0;
  }
}

/** Rejects as soon as the signal is aborted. */
export function unlessAborted(promise: Promise<unknown>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const abort = (): void => reject(signal.reason);
    signal.addEventListener("abort", abort);
    void promise.then(() => {
      signal.removeEventListener("abort", abort);
      resolve();
    });
  });
}

/** The ticket and the pass for one origin. */
export class Tokens {
  readonly #origin: string;
  readonly #storage: TokenStorage;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(origin: string, storage = memoryStorage()) {
    this.#origin = origin;
    this.#storage = storage;
  }

  get(name: TokenName): string | null {
    return this.#storage.getItem(`${name} ${this.#origin}`) || null;
  }

  set(name: TokenName, token: string | null): void {
    this.#storage.setItem(`${name} ${this.#origin}`, token ?? "");
  }

  /** Stores a response's pass, unless it is older than ours, as in a slow or cached response. */
  takePassFrom({ headers }: Response): void {
    if (headers.get(END_PASS_HEADER) === "1") return this.set(PASS_HEADER, null);
    const pass = headers.get(PASS_HEADER);
    if (pass === null || expiryOf(pass) < expiryOf(this.get(PASS_HEADER))) return;
    this.set(PASS_HEADER, pass);
  }

  /** Runs one wait at a time. If it is aborted, the next request carries on with its ticket. */
  runExclusive(signal: AbortSignal, wait: () => Promise<void>): Promise<void> {
    const earlier = this.#queue;
    const current = unlessAborted(earlier, signal).then(wait);
    this.#queue = Promise.allSettled([earlier, current]);
    return current;
  }
}
