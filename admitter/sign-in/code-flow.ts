// The two halves of OpenID Connect's authorization code flow, with PKCE. What the second half needs
// from the first travels in a cookie, so a sign-in that is never finished costs the admitter nothing.
import * as openid from "openid-client";
import { z } from "zod";
import type { OidcConfig } from "../../contracts/config/console.ts";
import type { TokenResponse } from "./sessions.ts";

/** Relative to the console's address. */
export const CALLBACK_PATH = "sign-in/callback";

const USUAL_SCOPES = ["profile", "email", "groups", "offline_access"];

const attemptSchema = z.object({
  /** The console's address as the browser has it, which a proxy may hide from the admitter. */
  page: z.url(),
  state: z.string(),
  nonce: z.string(),
  verifier: z.string(),
});
export type Attempt = z.output<typeof attemptSchema>;

export function newAttempt(page: URL): Attempt {
  return {
    page: page.href,
    state: openid.randomState(),
    nonce: openid.randomNonce(),
    verifier: openid.randomPKCECodeVerifier(),
  };
}

export const encodeAttempt = (attempt: Attempt): string => new URLSearchParams(attempt).toString();

export function decodeAttempt(text: string | undefined): Attempt | undefined {
  return attemptSchema.safeParse(Object.fromEntries(new URLSearchParams(text))).data;
}

interface Prompts {
  /** The provider must ask who is there, even if it remembers somebody. */
  mustLogIn: boolean;
  /** The provider gives a refresh token only if the person is asked to consent to it. */
  needsConsent: boolean;
}

export async function authorizationUrl(
  client: openid.Configuration,
  config: OidcConfig,
  { page, state, nonce, verifier }: Attempt,
  { mustLogIn, needsConsent }: Prompts,
): Promise<URL> {
  const offered = client.serverMetadata().scopes_supported ?? ["profile", "email"];
  const scopes = config.scopes ?? USUAL_SCOPES.filter((scope) => offered.includes(scope));
  const asksConsent = needsConsent && scopes.includes("offline_access");
  const prompt = [mustLogIn && "login", asksConsent && "consent"].filter(Boolean).join(" ");
  return openid.buildAuthorizationUrl(client, {
    redirect_uri: new URL(CALLBACK_PATH, page).href,
    scope: [...new Set(["openid", ...scopes])].join(" "),
    state,
    nonce,
    code_challenge: await openid.calculatePKCECodeChallenge(verifier),
    code_challenge_method: "S256",
    ...(prompt !== "" && { prompt }),
  });
}

/** `query` is what the provider sent the browser back with. */
export function redeemCode(
  client: openid.Configuration,
  { page, state, nonce, verifier }: Attempt,
  query: string,
): Promise<TokenResponse> {
  return openid.authorizationCodeGrant(client, new URL(CALLBACK_PATH + query, page), {
    expectedState: state,
    expectedNonce: nonce,
    pkceCodeVerifier: verifier,
  });
}
