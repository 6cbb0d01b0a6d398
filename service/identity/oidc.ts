// Checks who a person is with the OpenID Connect provider. Every service does this for itself, from
// the provider's signature, so no secret of ours is enough to act in a person's name.
import { hash } from "node:crypto";
import { createRemoteJWKSet, errors, type JWTPayload, jwtVerify, type JWTVerifyGetKey } from "jose";
import * as openid from "openid-client";
import QuickLRU from "quick-lru";
import type { OidcConfig } from "../../contracts/config/console.ts";
import { messageOf } from "../../contracts/errors.ts";
import { Refusal } from "../http/problem.ts";
import type { Caller } from "./caller.ts";
import { callerFromClaims } from "./claims.ts";

const TIMEOUT_SECONDS = 5;
const CLOCK_TOLERANCE_SECONDS = 30;
const PEOPLE_KEPT = 2000;
const CREDENTIAL = /^OIDC (\S+) (\S+)$/;

/** The `Authorization` header with which the admitter calls another service for a person. */
export function personAuthorization(idToken: string, accessToken: string): string {
  return `OIDC ${idToken} ${encodeURIComponent(accessToken)}`;
}

interface Provider {
  client: openid.Configuration;
  keys: JWTVerifyGetKey;
}

export function providerUnreachable({ issuer }: OidcConfig, error: unknown): Refusal {
  const { cause } = error as Error;
  const why = messageOf(cause instanceof Error ? cause : error);
  const detail = `the sign-in provider at ${issuer} cannot be used: ${why}`;
  return new Refusal(503, "provider_unreachable", detail);
}

/** Whether the provider or its keys said no, as opposed to giving no answer. */
export function isRejection(error: unknown): boolean {
  if (error instanceof errors.JOSEError) {
    return !["ERR_JOSE_GENERIC", "ERR_JWKS_TIMEOUT", "ERR_JWKS_INVALID"].includes(error.code);
  }
  const isAnswer =
    error instanceof openid.ResponseBodyError ||
    error instanceof openid.WWWAuthenticateChallengeError;
  return isAnswer && [400, 401, 403].includes(error.status);
}

export function clientOptions({ issuer }: OidcConfig): openid.DiscoveryRequestOptions {
  return {
    timeout: TIMEOUT_SECONDS,
    // The config allows plain HTTP only for a provider on loopback.
    // oxlint-disable-next-line typescript/no-deprecated
    execute: new URL(issuer).protocol === "http:" ? [openid.allowInsecureRequests] : [],
  };
}

async function discover(config: OidcConfig): Promise<Provider> {
  const url = new URL(config.issuer);
  const options = clientOptions(config);
  const client = await openid.discovery(url, config.clientId, undefined, openid.None(), options);
  return { client, keys: createRemoteJWKSet(new URL(client.serverMetadata().jwks_uri ?? "")) };
}

export class Oidc {
  #discovered: { key: string; provider: Promise<Provider> } | undefined;
  /** Verified claims, kept until their ID token expires. */
  readonly #claims = new QuickLRU<string, JWTPayload>({ maxSize: PEOPLE_KEPT });

  #provider(config: OidcConfig): Promise<Provider> {
    const key = `${config.issuer} ${config.clientId}`;
    if (this.#discovered?.key !== key) {
      const provider = discover(config).catch((error: unknown) => {
        this.#discovered = undefined;
        throw providerUnreachable(config, error);
      });
      this.#discovered = { key, provider };
    }
    return this.#discovered.provider;
  }

  async serverMetadata(config: OidcConfig): Promise<openid.ServerMetadata> {
    return (await this.#provider(config)).client.serverMetadata();
  }

  async #verify(config: OidcConfig, authorization: string): Promise<JWTPayload | undefined> {
    const [, idToken, accessToken = ""] = CREDENTIAL.exec(authorization) ?? [];
    if (idToken === undefined) return undefined;
    const { client, keys } = await this.#provider(config);
    const { issuer, userinfo_endpoint: userinfoEndpoint } = client.serverMetadata();
    try {
      const { payload } = await jwtVerify(idToken, keys, {
        issuer,
        audience: config.clientId,
        requiredClaims: ["sub", "exp"],
        clockTolerance: CLOCK_TOLERANCE_SECONDS,
      });
      // A token that another client of the provider obtained may name us as a second audience.
      const obtainedBy = [payload.azp ?? payload.aud].flat();
      if (obtainedBy.some((id) => id !== config.clientId)) return undefined;
      const isComplete = config.groupsClaim in payload && ("name" in payload || "email" in payload);
      if (isComplete || userinfoEndpoint === undefined) return payload;
      // Many providers give these claims only at their UserInfo endpoint.
      const bearer = decodeURIComponent(accessToken);
      return { ...(await openid.fetchUserInfo(client, bearer, payload.sub ?? "")), ...payload };
    } catch (error) {
      if (isRejection(error)) return undefined;
      throw providerUnreachable(config, error);
    }
  }

  /** The person whom this `Authorization` header proves, with the roles that the config gives now. */
  async callerOf(config: OidcConfig, authorization: string): Promise<Caller | undefined> {
    const { issuer, clientId, groupsClaim } = config;
    const key = hash("sha256", JSON.stringify([issuer, clientId, groupsClaim, authorization]));
    const known = this.#claims.get(key);
    const claims = known ?? (await this.#verify(config, authorization));
    if (claims === undefined) return undefined;
    const maxAge = ((claims.exp ?? 0) + CLOCK_TOLERANCE_SECONDS) * 1000 - Date.now();
    if (known === undefined) this.#claims.set(key, claims, { maxAge: Math.max(1, maxAge) });
    return callerFromClaims(config, claims);
  }
}
