// The waiting page holds a form only as ciphertext, since browsers write their history, with the
// bodies of POSTs, to disk. Nobody can alter or forge a sealed form, so it cannot be used to carry
// a body past a firewall.
import { parsePassKeys, type SigningKey, type SigningKeys } from "../../contracts/tokens/keys.ts";
import type { RequestContext } from "../context.ts";
import { targetOf } from "../http/request.ts";
import { FORM_LIFE_MS } from "../room/sent-forms.ts";
import type { KeptForm } from "./submitted-form.ts";

const IV_BYTES = 12;
const NEWLINE = 10;
const BASE64URL = { alphabet: "base64url", omitPadding: true } as const;

const encoder = new TextEncoder();

/** The first line of the plaintext, in JSON. The form's body follows it. */
type Metadata = Pick<KeptForm, "id" | "headers"> & { expiresAtMs: number };

const passKeysOf = ({ env }: RequestContext): SigningKeys =>
  parsePassKeys(env.SURGEGATE_PASS_KEYS ?? "");

async function deriveKey({ secret }: SigningKey, name: "AES-GCM" | "HMAC"): Promise<CryptoKey> {
  const { subtle } = crypto;
  const base = await subtle.importKey("raw", encoder.encode(secret), "HKDF", false, ["deriveKey"]);
  const info = encoder.encode(`surgegate form ${name}`);
  const derivation = { name: "HKDF", hash: "SHA-256", salt: new Uint8Array(), info };
  const uses = name === "HMAC" ? ["sign"] : ["encrypt", "decrypt"];
  return subtle.deriveKey(derivation, base, { name, hash: "SHA-256", length: 256 }, false, uses);
}

/** A sealed form opens only at the URL that it was submitted to. */
function cipherOf({ request }: RequestContext, iv: Uint8Array): SubtleCryptoEncryptAlgorithm {
  const { authority, path } = targetOf(request);
  return { name: "AES-GCM", iv, additionalData: encoder.encode(authority + path) };
}

/** Returns `KEY_ID.IV.CIPHERTEXT`. */
export async function sealForm(
  context: RequestContext,
  { id, headers, body }: KeptForm,
): Promise<string> {
  const [passKey] = passKeysOf(context);
  const metadata: Metadata = { id, headers, expiresAtMs: Date.now() + FORM_LIFE_MS };
  const plaintext = await new Blob([`${JSON.stringify(metadata)}\n`, body]).bytes();
  const iv = crypto.getRandomValues(new Uint8Array(IV_BYTES));
  const key = await deriveKey(passKey, "AES-GCM");
  const sealed = new Uint8Array(await crypto.subtle.encrypt(cipherOf(context, iv), key, plaintext));
  return [passKey.id, iv.toBase64(BASE64URL), sealed.toBase64(BASE64URL)].join(".");
}

/** `undefined` for a form that has expired, or that we did not seal for this URL. */
export async function openForm(
  context: RequestContext,
  text: string,
): Promise<KeptForm | undefined> {
  const [keyId, iv = "", sealed = ""] = text.split(".");
  const passKey = passKeysOf(context).find(({ id }) => id === keyId);
  if (passKey === undefined) return undefined;
  try {
    const cipher = cipherOf(context, Uint8Array.fromBase64(iv, BASE64URL));
    const key = await deriveKey(passKey, "AES-GCM");
    const ciphertext = Uint8Array.fromBase64(sealed, BASE64URL);
    const plaintext = new Uint8Array(await crypto.subtle.decrypt(cipher, key, ciphertext));
    const metadataEnd = plaintext.indexOf(NEWLINE);
    const metadataText = new TextDecoder().decode(plaintext.subarray(0, metadataEnd));
    const { id, headers, expiresAtMs } = JSON.parse(metadataText) as Metadata;
    if (Date.now() >= expiresAtMs) return undefined;
    return { outcome: "kept", id, headers, body: plaintext.slice(metadataEnd + 1) };
  } catch {
    return undefined;
  }
}

/** A keyed digest of a form's URL and body. It is salted with an id, so equal forms look unequal. */
export async function fingerprintOf(
  context: RequestContext,
  form: KeptForm,
  id: string,
): Promise<string> {
  const key = await deriveKey(passKeysOf(context)[0], "HMAC");
  // A browser picks a new multipart boundary each time that the same form is submitted.
  const [, boundary = ""] = /boundary=(.+)/.exec(form.headers["content-type"] ?? "") ?? [];
  const fields = new TextDecoder("latin1").decode(form.body).replaceAll(boundary, "");
  const text = encoder.encode(`${id} ${context.request.url} ${fields}`);
  return new Uint8Array(await crypto.subtle.sign("HMAC", key, text)).toBase64(BASE64URL);
}
