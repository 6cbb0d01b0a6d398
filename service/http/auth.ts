// Decides who a request is from: the holder of a token, or a person who has signed in.
import type { Context, MiddlewareHandler } from "hono";
import type { OidcConfig } from "../../contracts/config/console.ts";
import { bearerToken } from "../../contracts/tokens/api-tokens.ts";
import type { Caller, Role } from "../identity/caller.ts";
import { Oidc } from "../identity/oidc.ts";
import { TokenHolders } from "../identity/token-holders.ts";
import type { Secrets } from "../secrets.ts";
import { Refusal } from "./problem.ts";

export type { Caller, Role };

export interface ServiceEnv {
  Variables: {
    caller: Caller;
    /** The `Authorization` header with which to call another service in the caller's name. */
    authorization: string;
  };
}

/** Gives the `Authorization` header that a request's session cookie stands for, if it has one. */
type SessionReader = (context: Context) => Promise<string | undefined>;

function requireRole(caller: Caller | undefined, roles: Role[]): Caller {
  if (caller === undefined) {
    const refusal = new Refusal(401, "unauthorized", "send a known token as Authorization: Bearer");
    refusal.response.headers.set("www-authenticate", "Bearer");
    throw refusal;
  }
  if (roles.some((role) => caller.roles.includes(role))) return caller;
  const holder = caller.person === undefined ? "a token" : "a group";
  throw new Refusal(403, "forbidden", `this needs ${holder} with the role ${roles.join(" or ")}`);
}

export class Auth {
  readonly tokens: TokenHolders;
  readonly oidc = new Oidc();
  readonly #oidcConfig: () => OidcConfig | undefined;
  #readSession: SessionReader | undefined;

  constructor(secrets: Secrets, oidcConfig: () => OidcConfig | undefined) {
    this.tokens = new TokenHolders(secrets);
    this.#oidcConfig = oidcConfig;
  }

  /** Lets `allow` accept a session cookie in place of an `Authorization` header. */
  acceptSessions(readSession: SessionReader): void {
    this.#readSession = readSession;
  }

  #tokenHolder(authorization: string | undefined): Caller | undefined {
    const token = bearerToken(authorization);
    return token === undefined ? undefined : this.tokens.holderOf(token);
  }

  async #person(authorization: string): Promise<Caller | undefined> {
    const config = this.#oidcConfig();
    return config && this.oidc.callerOf(config, authorization);
  }

  /** The caller whose bearer token this is. It throws a refusal unless they have one of the roles. */
  callerOf(authorization: string | undefined, ...roles: Role[]): Caller {
    return requireRole(this.#tokenHolder(authorization), roles);
  }

  /** Middleware that lets in tokens and people with one of the roles, and sets `caller`. */
  allow(...roles: Role[]): MiddlewareHandler<ServiceEnv> {
    return async (context, next) => {
      const authorization =
        context.req.header("authorization") ?? (await this.#readSession?.(context)) ?? "";
      const caller = this.#tokenHolder(authorization) ?? (await this.#person(authorization));
      context.set("caller", requireRole(caller, roles));
      context.set("authorization", authorization);
      return next();
    };
  }
}
