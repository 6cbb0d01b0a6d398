// Test vectors for the pass checks of both the Worker and the filter. The tokens are built without
// a JWT library, so that they can be malformed.
import { createHmac } from "node:crypto";
import { MAX_TOKEN_LENGTH, passAudience } from "../tokens/pass.ts";

const NEW_SECRET = "vector-secret-that-signs-0123456789";
const OLD_SECRET = "vector-secret-that-only-verifies-01";

/** The value of `SURGEGATE_PASS_KEYS` that the vectors assume. */
export const vectorKeys = `new:${NEW_SECRET},old:${OLD_SECRET}`;

export interface PassVector {
  name: string;
  token: string;
  /** Which routes of the room "sale" it opens, under a checkout grace of one minute. */
  opens: "all" | "checkout" | "none";
}

const base64url = (text: string): string => Buffer.from(text).toString("base64url");
const encode = (value: unknown): string => base64url(JSON.stringify(value));

function sign(signed: string, secret = NEW_SECRET, hash = "sha256"): string {
  return `${signed}.${createHmac(hash, secret).update(signed).digest("base64url")}`;
}

export function passVectors(nowSeconds: number): PassVector[] {
  const claims = { aud: passAudience("sale"), jti: "v", iat: nowSeconds, exp: nowSeconds + 900 };
  const head = encode({ alg: "HS256", kid: "new" });
  const body = encode(claims);
  const valid = sign(`${head}.${body}`);
  const withClaims = (changes: object): string =>
    sign(`${head}.${encode({ ...claims, ...changes })}`);
  const withHeader = (header: object, secret?: string, hash?: string): string =>
    sign(`${encode(header)}.${body}`, secret, hash);

  const accepted = {
    "a fresh pass": valid,
    "an older key": withHeader({ alg: "HS256", kid: "old" }, OLD_SECRET),
    "header fields in another order": withHeader({ typ: "JWT", kid: "new", alg: "HS256" }),
    "a pass of another network, used from loopback": withClaims({ net: 2 ** 48 + 1 }),
    "an unknown claim": withClaims({ note: { exp: 1, list: ["a", null, 1.5] } }),
  };
  const refused = {
    "an expired pass": withClaims({ iat: nowSeconds - 1000, exp: nowSeconds - 61 }),
    "another room's pass": withClaims({ aud: passAudience("vip") }),
    "a room whose name only starts alike": withClaims({ aud: passAudience("sales") }),
    "a ticket": withClaims({ aud: "ticket:sale" }),
    "no expiry": withClaims({ exp: undefined }),
    "a textual expiry": withClaims({ exp: String(claims.exp) }),
    "no id": withClaims({ jti: undefined }),
    "a forged signature": sign(`${head}.${body}`, "x".repeat(32)),
    "changed claims": valid.replace(body, encode({ ...claims, jti: "w" })),
    "a cut signature": valid.slice(0, -2),
    "alg none": `${encode({ alg: "none", kid: "new" })}.${body}.`,
    "alg none, signed": withHeader({ alg: "none", kid: "new" }),
    "another algorithm": withHeader({ alg: "HS512", kid: "new" }, NEW_SECRET, "sha512"),
    "an unknown key id": withHeader({ alg: "HS256", kid: "other" }),
    "one key's id on another's signature": withHeader({ alg: "HS256", kid: "old" }),
    "no key id": withHeader({ alg: "HS256" }),
    "an oversized pass": withClaims({ padding: "x".repeat(MAX_TOKEN_LENGTH) }),
    "claims that are not JSON": sign(`${head}.${base64url('{"aud":')}`),
    "claims that are a list": sign(`${head}.${encode([claims])}`),
    "a fourth part": `${valid}.x`,
    "two parts": `${head}.${body}`,
    "only dots": "..",
    "not base64": "%%%.***.!!!",
  };
  const list = (tokens: Record<string, string>, opens: PassVector["opens"]): PassVector[] =>
    Object.entries(tokens).map(([name, token]) => ({ name, token, opens }));
  const justExpired = withClaims({ iat: nowSeconds - 901, exp: nowSeconds - 1 });
  return [
    ...list(accepted, "all"),
    ...list({ "a pass that has just expired": justExpired }, "checkout"),
    ...list(refused, "none"),
  ];
}
