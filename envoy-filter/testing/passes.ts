import { createHmac } from "node:crypto";
import { parsePassKeys } from "../../contracts/tokens/keys.ts";
import { passAudience } from "../../contracts/tokens/pass.ts";
import { vectorKeys } from "../../contracts/vectors/passes.ts";

const [signingKey] = parsePassKeys(vectorKeys);

const base64url = (text) => Buffer.from(text).toString("base64url");

/** Signs any header and claims, given as text. */
export function signed(header, claims, secret = signingKey.secret) {
  const message = `${base64url(header)}.${base64url(claims)}`;
  return `${message}.${createHmac("sha256", secret).update(message).digest("base64url")}`;
}

// The filter hashes ids into a table, where two passes that share a slot have only one limit. Random
// ids would collide in a few runs, so they are counted.
let minted = 0;

export function mintPass({ room = "sale", nowMs = Date.now(), key = signingKey, ...changes } = {}) {
  const iat = Math.floor(nowMs / 1000);
  const claims = {
    aud: passAudience(room),
    jti: `pass-${++minted}`,
    iat,
    exp: iat + 900,
    ...changes,
  };
  return signed(JSON.stringify({ alg: "HS256", kid: key.id }), JSON.stringify(claims), key.secret);
}

export const withPass = (pass = mintPass()) => ({ "surgegate-pass": pass });
