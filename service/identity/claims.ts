// Reads a person's name and roles from what their provider says about them.
import type { JWTPayload } from "jose";
import { type OidcConfig, PERSON_ROLES } from "../../contracts/config/console.ts";
import type { Caller } from "./caller.ts";

/** The same as the longest name of a token, which is what the stores have room for. */
const MAX_NAME_LENGTH = 64;

function textOf(claim: unknown): string | undefined {
  if (typeof claim !== "string") return undefined;
  return claim.replace(/[\p{Cc}\p{Cf}\s]+/gu, " ").trim() || undefined;
}

/** `Kei Sato (kei@shop.example)`. Two people may share a name, so their login goes with it. */
function nameOf(claims: JWTPayload): string {
  const login = textOf(claims.email) ?? textOf(claims.preferred_username) ?? String(claims.sub);
  const name = textOf(claims.name) ?? login;
  const lengthLeft = MAX_NAME_LENGTH - ` (${login})`.length;
  const shown =
    name === login || lengthLeft < 1 ? login : `${name.slice(0, lengthLeft)} (${login})`;
  return shown.slice(0, MAX_NAME_LENGTH).toWellFormed();
}

export function callerFromClaims(config: OidcConfig, claims: JWTPayload): Caller {
  // Some providers give a person's only group as a string, and not as a list.
  const groups = [claims[config.groupsClaim]].flat();
  const granted = Object.entries(config.roles).flatMap(([group, roles]) =>
    groups.includes(group) ? roles : [],
  );
  return {
    name: nameOf(claims),
    roles: PERSON_ROLES.filter((role) => granted.includes(role)),
    person: {
      id: `${claims.iss} ${claims.sub}`,
      email: textOf(claims.email)?.toLowerCase() ?? null,
    },
  };
}
