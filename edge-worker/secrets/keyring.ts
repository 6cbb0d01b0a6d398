import { base64url, type JWTPayload } from "jose";
import { keyFingerprint, parsePassKeys, type SigningKeys } from "../../contracts/tokens/keys.ts";
import {
  MAX_TOKEN_LENGTH,
  passAudience,
  WORKER_PROOF_MESSAGE,
} from "../../contracts/tokens/pass.ts";
import { TokenCache } from "./token-cache.ts";

const PASS_AUDIENCE_PREFIX = passAudience("");

const encoder = new TextEncoder();
const decoder = new TextDecoder();

// workerd is slow to make and to free an ArrayBuffer, so every token is checked in these two. Their
// bytes last only until the next `await`. A character takes up to three bytes of UTF-8.
const textBuffer = new Uint8Array(3 * MAX_TOKEN_LENGTH);
const base64Buffer = new Uint8Array(MAX_TOKEN_LENGTH);

function bytesOfText(text: string): Uint8Array {
  return textBuffer.subarray(0, encoder.encodeInto(text, textBuffer).written);
}

function bytesOfBase64(part: string): Uint8Array {
  const { written } = base64Buffer.setFromBase64(part, { alphabet: "base64url" });
  return base64Buffer.subarray(0, written);
}

/** Throws unless the part holds JSON. Spreading makes an object of any other value. */
function decodeJson(part: string): JWTPayload {
  return { ...(JSON.parse(decoder.decode(bytesOfBase64(part))) as JWTPayload) };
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
  readonly #verified = new TokenCache<Verified>();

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
    return this.#verified.get(token) ?? this.#verifyAnew(token);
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
      const headerEnd = token.indexOf(".");
      const payloadEnd = token.indexOf(".", headerEnd + 1);
      if (payloadEnd === -1 || token.includes(".", payloadEnd + 1)) return undefined;
      const header = token.slice(0, headerEnd);
      const kid = header === this.#header ? this.#passKeys[0].id : keyIdIn(header);
      if (kid === undefined) return undefined;
      const key = this.#imported.get(kid) ?? (await this.#import(kid));
      // WebCrypto takes its copy of the bytes before it returns its promise.
      const signed = bytesOfText(token.slice(0, payloadEnd));
      const signature = bytesOfBase64(token.slice(payloadEnd + 1));
      if (!(await crypto.subtle.verify("HMAC", key, signature, signed))) return undefined;
      const claims = decodeJson(token.slice(headerEnd + 1, payloadEnd));
      if (![claims.iat ?? 0, claims.exp ?? 0].every(Number.isFinite)) return undefined;
      const verified = { claims, isOutdated: kid !== this.#passKeys[0].id };
      // A pass comes with every file of a page, but in a large crowd an isolate sees a ticket once.
      const isPass = typeof claims.aud === "string" && claims.aud.startsWith(PASS_AUDIENCE_PREFIX);
      if (isPass) this.#verified.set(token, verified);
      else this.#verified.setIfRepeated(token, verified);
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
