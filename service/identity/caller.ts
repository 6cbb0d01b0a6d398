import type { TOKEN_ROLES } from "../../contracts/tokens/api-tokens.ts";

/** `control` is the role of our own parts, which hold the control key. */
export type Role = (typeof TOKEN_ROLES)[number] | "control";

/** What tells one person from another. Their name does not, because they may be able to change it. */
export interface Person {
  /** The provider's issuer, and its id for the person. */
  id: string;
  /** In lower case. */
  email: string | null;
}

export interface Caller {
  name: string;
  roles: readonly Role[];
  /** Set if the caller signed in by OpenID Connect, and absent for a token. */
  person?: Person;
}
