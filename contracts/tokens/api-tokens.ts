// The format of `SURGEGATE_TOKENS`, which the Worker and the services both read. It does not use
// zod, which would make the Worker many times larger.
import { SurgegateError } from "../errors.ts";
import { MIN_SECRET_LENGTH } from "./keys.ts";
import { BYPASS_ROLE } from "./pass.ts";

export const API_ROLES = ["checkout", "viewer", "operator", "finance"] as const;

/** `bypass` gets a monitor past the waiting rooms, and opens nothing in the services. */
export const TOKEN_ROLES = [...API_ROLES, BYPASS_ROLE] as const;

export interface ApiToken {
  name: string;
  roles: (typeof TOKEN_ROLES)[number][];
  token: string;
}

const NAME = /^[\w.@-]{1,64}$/;

/**
 * Reads entries of the form `name:role+role:token`, joined by commas or on lines of their own.
 * The Worker has no start-up at which to refuse a bad entry, so it uses whatever could be read.
 */
export function readTokenEntries(text: string): (ApiToken & { isValid: boolean })[] {
  const entries = text.split(/[\s,]+/).filter((entry) => entry !== "");
  return entries.map((entry) => {
    const [name = "", roleList = "", token = "", ...extra] = entry.split(":");
    const listed = roleList.split("+").map((role) => TOKEN_ROLES.find((known) => known === role));
    const roles = listed.filter((role) => role !== undefined);
    const hasValidFields = NAME.test(name) && token.length >= MIN_SECRET_LENGTH;
    const isValid = hasValidFields && roles.length === listed.length && extra.length === 0;
    return { name, roles, token, isValid };
  });
}

/** Like `readTokenEntries`, but throws on the first entry that is not valid. */
export function parseTokens(text: string): ApiToken[] {
  return readTokenEntries(text).map(({ isValid, ...apiToken }, index) => {
    if (isValid) return apiToken;
    throw new SurgegateError(
      "bad_secret",
      `entry ${index + 1} of SURGEGATE_TOKENS must be "name:role+role:token", with roles from ` +
        `${TOKEN_ROLES.join(", ")} and a token of at least ${MIN_SECRET_LENGTH} characters`,
    );
  });
}

/** The token in an `Authorization: Bearer` header. */
export function bearerToken(authorization: string | null | undefined): string | undefined {
  return /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1];
}
