import { base64url, jwtVerify, type JWTPayload } from "jose";
import { keyFingerprint, parsePassKeys, type PassKey } from "../../contracts/tokens/keys.ts";
import { MAX_TOKEN_LENGTH } from "../../contracts/tokens/pass.ts";
import { RecentMap } from "../recent-map.ts";

const TOKENS_KEPT = 10_000;
/** Expiry is the caller's to judge: it depends on the route, and on when the token comes again. */
const VERIFY_OPTIONS = { algorithms: ["HS256"], clockTolerance: Number.MAX_SAFE_INTEGER };

const encoder = new TextEncoder();

export interface Verified {
  claims: JWTPayload;
  /** Signed by a key that only verifies now. */
  isOutdated: boolean;
}

/** Signs with the first of `SURGEGATE_PASS_KEYS`, and verifies with all of them. */
export class Keyring {
  readonly #passKeys: [PassKey, ...PassKey[]];
  readonly #header: string;
  // Keys, not promises of keys: a promise dies with the request that made it.
  readonly #imported = new Map<string, CryptoKey>();
  readonly #verified = new RecentMap<string, Verified>(TOKENS_KEPT);

  constructor(passKeys: string) {
    this.#passKeys = parsePassKeys(passKeys);
    this.#header = base64url.encode(JSON.stringify({ alg: "HS256", kid: this.#passKeys[0].id }));
  }

  /** Not by jose's SignJWT, whose checks of our own constant header slow every join. */
  async sign(claims: JWTPayload): Promise<string> {
    const kid = this.#passKeys[0].id;
    const key = this.#imported.get(kid) ?? (await this.#import(kid));
    const signed = `${this.#header}.${base64url.encode(JSON.stringify(claims))}`;
    const signature = await crypto.subtle.sign("HMAC", key, encoder.encode(signed));
    return `${signed}.${base64url.encode(new Uint8Array(signature))}`;
  }

  /** `undefined` for anything that we did not sign. A recent token is answered at once. */
  verify(token: string): Verified | undefined | Promise<Verified | undefined> {
    if (token.length > MAX_TOKEN_LENGTH) return undefined;
    return this.#verified.get(token) ?? this.#verifyAnew(token);
  }

  fingerprints(): Promise<string[]> {
    return Promise.all(this.#passKeys.map(keyFingerprint));
  }

  async #verifyAnew(token: string): Promise<Verified | undefined> {
    try {
      const { payload, protectedHeader } = await jwtVerify(
        token,
        ({ kid = "" }) => this.#imported.get(kid) ?? this.#import(kid),
        VERIFY_OPTIONS,
      );
      const verified = {
        claims: payload,
        isOutdated: protectedHeader.kid !== this.#passKeys[0].id,
      };
      // A copy, since a token that was cut from a Cookie header keeps all of that header in memory.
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
