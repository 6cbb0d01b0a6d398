import { base64url, type JWTPayload } from "jose";
import QuickLRU from "quick-lru";
import { keyFingerprint, parsePassKeys, type SigningKeys } from "../../contracts/tokens/keys.ts";
import { MAX_TOKEN_LENGTH, WORKER_PROOF_MESSAGE } from "../../contracts/tokens/pass.ts";

const TOKENS_KEPT = 10_000;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** Throws unless the part holds JSON. Spreading makes an object of any other value. */
function decodeJson(part: string): JWTPayload {
  return { ...(JSON.parse(decoder.decode(base64url.decode(part))) as JWTPayload) };
}

/** The key that a token's header names, unless the header asks for anything but plain HS256. */
function keyIdIn(header: string): string | undefined {
  const { alg, kid, crit } = decodeJson(header);
  return alg === "HS256" && crit === undefined && typeof kid === "string" ? kid : undefined;
}

export interface Verified {
  /** Callers check expiry, because results are cached and the grace period depends on the route. */
  claims: JWTPayload;
  /** True if the token was signed by a key that is no longer first in the list. */
  isOutdated: boolean;
}

/** Signs with the first of `SURGEGATE_PASS_KEYS`, and verifies with all of them. */
export class Keyring {
  /** The value of `NETWORK_HEADER`, once `makeWorkerProof` has run. */
  workerProof: string | undefined;
  readonly #passKeys: SigningKeys;
  readonly #header: string;
  // Promises are not cached, because workerd cancels one when the request that made it ends.
  readonly #imported = new Map<string, CryptoKey>();
  readonly #verified = new QuickLRU<string, Verified>({ maxSize: TOKENS_KEPT });

  constructor(passKeys: string) {
    this.#passKeys = parsePassKeys(passKeys);
    this.#header = base64url.encode(JSON.stringify({ alg: "HS256", kid: this.#passKeys[0].id }));
  }

  /** Signs by hand: jose's SignJWT checks our constant header each time, which slows joins. */
  async sign(claims: JWTPayload): Promise<string> {
    const signed = `${this.#header}.${base64url.encode(JSON.stringify(claims))}`;
    return `${signed}.${await this.#signatureOf(signed)}`;
  }

  async makeWorkerProof(): Promise<string> {
    this.workerProof = await this.#signatureOf(WORKER_PROOF_MESSAGE);
    return this.workerProof;
  }

  /** `undefined` for a token that we did not sign. Recently verified tokens are cached. */
  verify(token: string): Verified | undefined | Promise<Verified | undefined> {
    if (token.length > MAX_TOKEN_LENGTH) return undefined;
    // `get` would store this string as the key again, in place of the copy that `#verifyAnew` made.
    return this.#verified.peek(token) ?? this.#verifyAnew(token);
  }

  fingerprints(): Promise<string[]> {
    return Promise.all(this.#passKeys.map(keyFingerprint));
  }

  async #signatureOf(message: string): Promise<string> {
    const kid = this.#passKeys[0].id;
    const key = this.#imported.get(kid) ?? (await this.#import(kid));
    const signature = await crypto.subtle.sign("HMAC", key, encoder.encode(message));
    return base64url.encode(new Uint8Array(signature));
  }

  /** Verifies by hand, as `sign` signs: jose's general checks add about a fifth to a poll's time. */
  async #verifyAnew(token: string): Promise<Verified | undefined> {
    try {
      const [header = "", payload = "", signature = "", extra] = token.split(".");
      const kid = header === this.#header ? this.#passKeys[0].id : keyIdIn(header);
      if (kid === undefined || extra !== undefined) return undefined;
      const key = this.#imported.get(kid) ?? (await this.#import(kid));
      const signed = encoder.encode(`${header}.${payload}`);
      if (!(await crypto.subtle.verify("HMAC", key, base64url.decode(signature), signed)))
        return undefined;
      const claims = decodeJson(payload);
      if (![claims.iat ?? 0, claims.exp ?? 0].every(Number.isFinite)) return undefined;
      const verified = { claims, isOutdated: kid !== this.#passKeys[0].id };
      // The token is copied, because a slice of a Cookie header keeps the whole header in memory.
      this.#verified.set(structuredClone(token), verified);
      return verified;
    } catch {
      return undefined;
    }
  }

  async #import(kid: string): Promise<CryptoKey> {
    const passKey = this.#passKeys.find(({ id }) => id === kid);
    if (passKey === undefined) throw new Error("unknown key id");
    const bytes = encoder.encode(passKey.secret);
    const hmac = { name: "HMAC", hash: "SHA-256" };
    const key = await crypto.subtle.importKey("raw", bytes, hmac, false, ["sign", "verify"]);
    this.#imported.set(kid, key);
    return key;
  }
}
