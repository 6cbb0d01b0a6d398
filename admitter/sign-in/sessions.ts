// The people who are signed in. The provider's tokens stay in the admitter's memory, and a browser
// holds only a random id, so a session that has ended cannot be used again.
import { hash, randomBytes } from "node:crypto";
import * as openid from "openid-client";
import QuickLRU from "quick-lru";
import type { OidcConfig } from "../../contracts/config/console.ts";
import { messageOf } from "../../contracts/errors.ts";
import {
  isRejection,
  personAuthorization,
  providerUnreachable,
} from "../../service/identity/oidc.ts";
import type { ServiceContext } from "../../service/service.ts";
import { providerClient } from "./client.ts";
import type { SignInCookie } from "./cookies.ts";

const MAX_SESSIONS = 10_000;
const RENEW_AFTER_SHARE = 0.75;
const RETRY_RENEWAL_MS = 5000;

export type TokenResponse = openid.TokenEndpointResponse & openid.TokenEndpointResponseHelpers;

export interface ProviderTokens {
  /** The provider's id for the person. */
  subject: string;
  authorization: string;
  refreshToken: string | undefined;
  renewAtMs: number;
  expiresAtMs: number;
}

interface Session {
  name: string;
  /** The provider that issued the tokens. They are never sent to another. */
  issuer: string;
  startedAtMs: number;
  tokens: ProviderTokens;
  /** Requests share one renewal, because a provider may accept a refresh token only once. */
  renewal?: Promise<void>;
}

/** Returns undefined if the response has no ID token, which the other services need as proof. */
export function tokensOf(response: TokenResponse): ProviderTokens | undefined {
  const idToken = response.id_token;
  const claims = response.claims();
  if (idToken === undefined || claims === undefined) return undefined;
  const lifeMs = 1000 * Math.min(claims.exp - claims.iat, response.expires_in ?? Infinity);
  return {
    subject: claims.sub,
    authorization: personAuthorization(idToken, response.access_token),
    refreshToken: response.refresh_token,
    renewAtMs: Date.now() + lifeMs * RENEW_AFTER_SHARE,
    expiresAtMs: Date.now() + lifeMs,
  };
}

/** An id that was given out in a secure cookie is not accepted from one that is not. */
const keyOf = ({ value, isSecure }: SignInCookie): string => hash("sha256", `${isSecure} ${value}`);

export class Sessions {
  readonly #context: ServiceContext;
  readonly #sessions = new QuickLRU<string, Session>({ maxSize: MAX_SESSIONS });

  constructor(context: ServiceContext) {
    this.#context = context;
  }

  start(config: OidcConfig, name: string, tokens: ProviderTokens, isSecure: boolean): SignInCookie {
    const cookie = { value: randomBytes(32).toString("base64url"), isSecure };
    const session = { name, tokens, issuer: config.issuer, startedAtMs: Date.now() };
    this.#sessions.set(keyOf(cookie), session);
    return cookie;
  }

  async #renew(config: OidcConfig, session: Session, refreshToken: string): Promise<void> {
    const { log } = this.#context;
    try {
      const response = await openid.refreshTokenGrant(
        await providerClient(this.#context, config),
        refreshToken,
      );
      const tokens = tokensOf(response);
      // Without a new ID token for the same person, the session ends with the one that it has.
      if (tokens?.subject !== session.tokens.subject) session.tokens.refreshToken = undefined;
      else session.tokens = { ...tokens, refreshToken: tokens.refreshToken ?? refreshToken };
    } catch (error) {
      log.warn({ by: session.name, cause: messageOf(error) }, "a session was not renewed");
      session.tokens.renewAtMs = Date.now() + RETRY_RENEWAL_MS;
      if (!isRejection(error)) return;
      session.tokens = { ...session.tokens, refreshToken: undefined, expiresAtMs: 0 };
    }
  }

  /** The `Authorization` header that proves the session's person, unless the session has ended. */
  async authorizationOf(config: OidcConfig, cookie: SignInCookie): Promise<string | undefined> {
    const session = this.#sessions.get(keyOf(cookie));
    if (session?.issuer !== config.issuer) return undefined;
    if (Date.now() >= session.startedAtMs + config.sessionTtlMs) return undefined;

    const { refreshToken, renewAtMs } = session.tokens;
    if (refreshToken !== undefined && Date.now() >= renewAtMs) {
      session.renewal ??= this.#renew(config, session, refreshToken).finally(() => {
        session.renewal = undefined;
      });
    }
    const isCurrent = (): boolean => Date.now() < session.tokens.expiresAtMs;
    // A slow provider holds up no request while the old tokens are still good.
    if (!isCurrent()) await session.renewal;
    if (isCurrent()) return session.tokens.authorization;
    if (session.tokens.refreshToken === undefined) return undefined;
    throw providerUnreachable(config, new Error("it does not renew your session"));
  }

  /** Forgets the session at once, and then asks the provider to revoke its refresh token. */
  async end(config: OidcConfig | undefined, cookie: SignInCookie): Promise<void> {
    const { log } = this.#context;
    const session = this.#sessions.get(keyOf(cookie));
    if (session === undefined) return;
    this.#sessions.delete(keyOf(cookie));
    log.info({ by: session.name }, "signed out");
    await session.renewal;
    const { refreshToken } = session.tokens;
    if (refreshToken === undefined || config?.issuer !== session.issuer) return;
    try {
      const client = await providerClient(this.#context, config);
      if (client.serverMetadata().revocation_endpoint === undefined) return;
      await openid.tokenRevocation(client, refreshToken);
    } catch (error) {
      log.warn({ by: session.name, cause: messageOf(error) }, "a refresh token was not revoked");
    }
  }
}
