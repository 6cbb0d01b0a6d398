import { hash } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { z } from "zod";
import { SurgegateError } from "../../contracts/errors.ts";
import { MIN_SECRET_LENGTH } from "../../contracts/tokens/keys.ts";
import { BYPASS_ROLE } from "../../contracts/tokens/pass.ts";
import type { Secrets } from "../secrets.ts";
import { Refusal } from "./problem.ts";

export const API_ROLES = ["checkout", "viewer", "operator", "finance"] as const;

/** `bypass` gets a monitor past the waiting rooms, and opens nothing in the services. */
export const TOKEN_ROLES = [...API_ROLES, BYPASS_ROLE] as const;

/** `control` is the role of our own parts, which hold the control key. */
export type Role = (typeof TOKEN_ROLES)[number] | "control";

export interface Caller {
  name: string;
  roles: readonly Role[];
}

export interface ServiceEnv {
  Variables: { caller: Caller };
}

const entrySchema = z.tuple([
  z.string().regex(/^[\w.@-]{1,64}$/),
  z
    .string()
    .transform((roles) => roles.split("+"))
    .pipe(z.array(z.enum(TOKEN_ROLES))),
  z.string().min(MIN_SECRET_LENGTH),
]);

/** Reads `SURGEGATE_TOKENS`: `name:role+role:token`, joined by commas or on lines of their own. */
export function parseTokens(text: string): (Caller & { token: string })[] {
  const entries = text.split(/[\s,]+/).filter((entry) => entry !== "");
  return entries.map((entry, index) => {
    const parsed = entrySchema.safeParse(entry.split(":"));
    if (!parsed.success) {
      throw new SurgegateError(
        "bad_secret",
        `entry ${index + 1} of SURGEGATE_TOKENS must be "name:role+role:token", with roles from ` +
          `${TOKEN_ROLES.join(", ")} and a token of at least ${MIN_SECRET_LENGTH} characters`,
      );
    }
    const [name, roles, token] = parsed.data;
    return { name, roles, token };
  });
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
    const [, token] = /^Bearer +(\S+)$/i.exec(authorization ?? "") ?? [];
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
