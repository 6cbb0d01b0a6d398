// The routes by which a person signs in to the console and out of it.
import type { Context } from "hono";
import { AuthorizationResponseError } from "openid-client";
import type { OidcConfig } from "../../contracts/config/console.ts";
import { messageOf } from "../../contracts/errors.ts";
import {
  CSRF_HEADER,
  FAILURE_PARAMETER,
  type SignInFailure,
} from "../../contracts/messages/sign-in.ts";
import { type Api, createApi } from "../../service/http/api.ts";
import { isLoopback } from "../../service/http/loopback.ts";
import { Refusal } from "../../service/http/problem.ts";
import type { ServiceContext } from "../../service/service.ts";
import { providerClient } from "./client.ts";
import {
  type Attempt,
  authorizationUrl,
  CALLBACK_PATH,
  decodeAttempt,
  encodeAttempt,
  newAttempt,
  redeemCode,
} from "./code-flow.ts";
import { clearCookie, readCookie, writeCookie } from "./cookies.ts";
import { PROVIDER_ROUTE, SIGN_OUT_ROUTE, START_ROUTE } from "./routes.ts";
import { Sessions, tokensOf } from "./sessions.ts";

const ATTEMPT_SECONDS = 15 * 60;
const SIGNED_OUT_SECONDS = 7 * 86_400;

const isHttps = (page: string): boolean => page.startsWith("https:");

/** A browser adds cookies to requests that other pages cause, so a cookie alone proves no intent. */
function refuseForgery({ req }: Context): void {
  const isRead = req.method === "GET" || req.method === "HEAD";
  const isSameOrigin = (req.header("sec-fetch-site") ?? "same-origin") === "same-origin";
  if (isRead || (isSameOrigin && req.header(CSRF_HEADER) !== undefined)) return;
  throw new Refusal(403, "cross_site", "only the console's own page may make this request");
}

/** Also makes every route of the admitter accept the sessions that these routes start. */
export function signInApi(context: ServiceContext): Api {
  const { auth, log } = context;
  const api = createApi();
  const sessions = new Sessions(context);
  const oidcConfig = (): OidcConfig | undefined => context.loaded().config.console.oidc;
  // OpenID Connect lets a provider ignore offline_access unless consent is asked for. Entra ID does
  // not need that, and can then demand an administrator. So it is asked for only of a provider that
  // has given no refresh token without it.
  const issuersThatNeedConsent = new Set<string>();

  auth.acceptSessions(async (c) => {
    const config = oidcConfig();
    const cookie = readCookie(c, "session");
    if (config === undefined || cookie === undefined) return undefined;
    refuseForgery(c);
    return sessions.authorizationOf(config, cookie);
  });

  api.openapi(PROVIDER_ROUTE, (c) => {
    const issuer = oidcConfig()?.issuer;
    return c.json({ provider: issuer === undefined ? null : new URL(issuer).host }, 200);
  });

  api.openapi(START_ROUTE, async (c) => {
    refuseForgery(c);
    const config = oidcConfig();
    if (config === undefined) {
      throw new Refusal(404, "no_provider", "the config does not set console.oidc");
    }
    const page = new URL(c.req.valid("json").page);
    if (!isHttps(page.href) && !isLoopback(page.hostname)) {
      const detail =
        "open the console over HTTPS, because anyone on the network could take a session over plain HTTP";
      throw new Refusal(400, "needs_https", detail);
    }
    const attempt = newAttempt(page);
    // After a sign-out, the next person at this browser must not be let in as the last one.
    const mustLogIn = readCookie(c, "signedOut") !== undefined;
    const prompts = { mustLogIn, needsConsent: issuersThatNeedConsent.has(config.issuer) };
    const client = await providerClient(context, config);
    const url = await authorizationUrl(client, config, attempt, prompts);
    const cookie = { value: encodeAttempt(attempt), isSecure: isHttps(attempt.page) };
    writeCookie(c, "attempt", cookie, ATTEMPT_SECONDS);
    return c.json({ url: url.href }, 200);
  });

  async function startSession(
    c: Context,
    config: OidcConfig,
    attempt: Attempt,
  ): Promise<SignInFailure | undefined> {
    const client = await providerClient(context, config);
    const tokens = tokensOf(await redeemCode(client, attempt, new URL(c.req.url).search));
    const caller = tokens && (await auth.oidc.callerOf(config, tokens.authorization));
    if (tokens === undefined || caller === undefined) {
      throw new Error("the ID token is not signed by one of the provider's published keys");
    }
    if (tokens.refreshToken === undefined) issuersThatNeedConsent.add(config.issuer);
    if (caller.roles.length === 0) {
      log.warn({ by: caller.name, claim: config.groupsClaim }, "a person has no group with a role");
      return "no_role";
    }
    const isSecure = isHttps(attempt.page);
    writeCookie(c, "session", sessions.start(config, caller.name, tokens, isSecure));
    clearCookie(c, "signedOut", isSecure);
    log.info({ by: caller.name, roles: caller.roles }, "signed in");
    return undefined;
  }

  function failureOf(error: unknown): SignInFailure {
    // The error itself is not logged, because it may hold the provider's tokens.
    const { error: code, error_description: description } = Object(error) as Record<
      string,
      unknown
    >;
    log.warn({ cause: messageOf(error), code, description }, "a sign-in failed");
    const isDenied = error instanceof AuthorizationResponseError && code === "access_denied";
    return isDenied ? "denied" : "failed";
  }

  api.get(`/${CALLBACK_PATH}`, async (c) => {
    const config = oidcConfig();
    const cookie = readCookie(c, "attempt");
    const attempt = decodeAttempt(cookie?.value);
    c.header("cache-control", "no-store");
    // The redirects are relative, so they stay on this origin and under any path prefix.
    const isOurs =
      attempt !== undefined &&
      attempt.state === c.req.query("state") &&
      isHttps(attempt.page) === cookie?.isSecure;
    if (config === undefined || !isOurs) return c.redirect(`../?${FAILURE_PARAMETER}=expired`, 303);

    clearCookie(c, "attempt", isHttps(attempt.page));
    const failure = await startSession(c, config, attempt).catch(failureOf);
    // The provider may remember a person who has no role, who must be able to try another account.
    const signedOut = { value: "1", isSecure: isHttps(attempt.page) };
    if (failure === "no_role") writeCookie(c, "signedOut", signedOut, SIGNED_OUT_SECONDS);
    const query = failure === undefined ? "" : `?${FAILURE_PARAMETER}=${failure}`;
    return c.redirect(`../${query}${new URL(attempt.page).hash}`, 303);
  });

  api.openapi(SIGN_OUT_ROUTE, async (c) => {
    refuseForgery(c);
    const cookie = readCookie(c, "session");
    if (cookie !== undefined) {
      clearCookie(c, "session", cookie.isSecure);
      writeCookie(c, "signedOut", { ...cookie, value: "1" }, SIGNED_OUT_SECONDS);
      await sessions.end(oidcConfig(), cookie);
    }
    return c.json({}, 200);
  });
  return api;
}
