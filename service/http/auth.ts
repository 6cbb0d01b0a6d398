import { hash } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { SurgegateError } from "../../contracts/errors.ts";
import { bearerToken, parseTokens, type TOKEN_ROLES } from "../../contracts/tokens/api-tokens.ts";
import type { Secrets } from "../secrets.ts";
import { Refusal } from "./problem.ts";

/** `control` is the role of our own parts, which hold the control key. */
export type Role = (typeof TOKEN_ROLES)[number] | "control";

export interface Caller {
  name: string;
  roles: readonly Role[];
}

export interface ServiceEnv {
  Variables: { caller: Caller };
}

// Callers are looked up by digest, so the time that a look-up takes says nothing about a token.
const digest = (token: string): string => hash("sha256", token);

export class Auth {
  readonly #callers = new Map<string, Caller>();

  constructor(secrets: Secrets) {
    for (const { token, ...caller } of parseTokens(secrets.optional("SURGEGATE_TOKENS") ?? "")) {
      this.#add(token, caller);
    }
    if (secrets.optional("SURGEGATE_CONTROL_KEY") !== undefined) {
      this.#add(secrets.key("SURGEGATE_CONTROL_KEY"), { name: "surgegate", roles: ["control"] });
    }
  }

  /** A shared token would give one caller the other's roles, and the log the wrong name. */
  #add(token: string, caller: Caller): void {
    const other = this.#callers.get(digest(token));
    if (other !== undefined) {
      const second = caller.roles.includes("control") ? "SURGEGATE_CONTROL_KEY" : caller.name;
      const message = `${other.name} in SURGEGATE_TOKENS has the same secret as ${second}; give each its own`;
      throw new SurgegateError("bad_secret", message);
    }
    this.#callers.set(digest(token), caller);
  }

  /** The caller whose bearer token this is. It throws a refusal unless they have one of the roles. */
  callerOf(authorization: string | undefined, ...roles: Role[]): Caller {
    const token = bearerToken(authorization);
    const caller = token === undefined ? undefined : this.#callers.get(digest(token));
    if (caller === undefined) {
      const refusal = new Refusal(
        401,
        "unauthorized",
        "send a known token as Authorization: Bearer",
      );
      refusal.response.headers.set("www-authenticate", "Bearer");
      throw refusal;
    }
    if (roles.some((role) => caller.roles.includes(role))) return caller;
    throw new Refusal(403, "forbidden", `this needs a token with the role ${roles.join(" or ")}`);
  }

  /** The same as middleware, which sets `caller`. */
  allow(...roles: Role[]): MiddlewareHandler<ServiceEnv> {
    return (context, next) => {
      context.set("caller", this.callerOf(context.req.header("authorization"), ...roles));
      return next();
    };
  }
}
