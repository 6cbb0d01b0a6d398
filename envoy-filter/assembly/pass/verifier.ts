// Mirrors contracts/tokens/pass.ts.
import { find } from "../text/ascii";
import { decodeBase64Url } from "../text/base64url";
import { code } from "../text/bytes";
import { hashOf } from "../text/hash";
import { Json, Kind } from "../text/json";
import { parseJson } from "../text/parse-json";
import { findKey, PassKey } from "./keys";
import { Pass } from "./pass";
import { findCachedPass, cachePass } from "./pass-cache";

const MAX_TOKEN_LENGTH = 1024;

function isTimeOrMissing(claim: Json): bool {
  return claim.kind === Kind.Number || claim.kind === Kind.Missing;
}

function readClaims(text: string): Pass | null {
  const claims = parseJson(text);
  const id = claims.get("jti");
  const issuedAt = claims.get("iat");
  const expiresAt = claims.get("exp");
  const network = claims.get("net");
  if (id.kind !== Kind.Text || expiresAt.kind !== Kind.Number) return null;
  if (!isTimeOrMissing(issuedAt) || !isTimeOrMissing(claims.get("nbf"))) return null;
  return {
    audience: hashOf(claims.get("aud").text),
    id: hashOf(id.text),
    issuedAtSeconds: issuedAt.kind === Kind.Number ? issuedAt.number : 0,
    expiresAtSeconds: expiresAt.number,
    network: network.kind === Kind.Number ? network.number : -1,
  };
}

export class Verifier {
  // Nearly all passes have the same header, so the last good one is not parsed again.
  private knownHeader: string = "";
  private knownKey: PassKey | null = null;

  constructor(readonly keys: PassKey[]) {}

  /** Null for anything but a well-formed, signed pass. Its room and expiry are not checked. */
  verify(token: string): Pass | null {
    if (token.length === 0 || token.length > MAX_TOKEN_LENGTH) return null;
    const cached = findCachedPass(token);
    if (cached !== null) return cached;
    const pass = this.verifyUncached(token);
    if (pass !== null) cachePass(token, pass);
    return pass;
  }

  private verifyUncached(token: string): Pass | null {
    const headerEnd = find(token, code("."));
    const claimsEnd = find(token, code("."), headerEnd + 1);
    if (claimsEnd === token.length) return null;

    const key = this.keyNamedBy(token.substring(0, headerEnd));
    if (key === null) return null;
    // The Worker's JWT library accepts a padded signature, so the filter must too.
    const end = token.endsWith("=") ? token.length - 1 : token.length;
    const signature = decodeBase64Url(token, claimsEnd + 1, end);
    if (!key.hmac.verifies(token.substring(0, claimsEnd), signature)) return null;
    return readClaims(decodeBase64Url(token, headerEnd + 1, claimsEnd));
  }

  private keyNamedBy(encodedHeader: string): PassKey | null {
    if (encodedHeader === this.knownHeader) return this.knownKey;
    const header = parseJson(decodeBase64Url(encodedHeader, 0, encodedHeader.length));
    // "crit" names extensions that a reader must understand, and we know none.
    if (header.get("alg").text !== "HS256" || header.has("crit")) return null;
    this.knownHeader = encodedHeader;
    this.knownKey = findKey(this.keys, header.get("kid").text);
    return this.knownKey;
  }
}
