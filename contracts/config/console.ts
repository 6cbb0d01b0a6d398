import { z } from "zod";
import { durationBetween, httpUrl } from "./values.ts";

export const PERSON_ROLES = ["viewer", "operator", "finance"] as const;

const role = z.enum(PERSON_ROLES);
const roles = z
  .union([role, z.array(role).min(1)], {
    error: "expected viewer, operator or finance, or a list of them",
  })
  .transform((given) => [given].flat());

const HTTPS_OR_LOOPBACK = /^https:|^http:\/\/(?:localhost|127\.0\.0\.1|\[::1\])(?:[:/]|$)/i;

const oidcSchema = z.strictObject({
  issuer: httpUrl
    .regex(HTTPS_OR_LOOPBACK, { error: "expected https://, unless the provider is on loopback" })
    .describe("The provider's issuer, without /.well-known/openid-configuration."),
  clientId: z
    .string()
    .min(1)
    .describe("The console's client id. A secret goes in SURGEGATE_OIDC_CLIENT_SECRET."),
  roles: z
    .record(z.string().min(1), roles)
    .refine((byGroup) => Object.keys(byGroup).length > 0, {
      error: "give at least one group a role, such as { sre: operator }",
    })
    .describe("The role or roles of each group. A person in none of them cannot sign in."),
  groupsClaim: z
    .string()
    .min(1)
    .default("groups")
    .describe("The claim that lists a person's groups."),
  scopes: z
    .array(z.string().regex(/^\S+$/, { error: "give each scope as an item of its own" }))
    .optional()
    .describe(
      "Asked for besides openid. Default: those of profile, email, groups and offline_access that the provider offers.",
    ),
  sessionTtl: durationBetween("1m", "7d")
    .prefault("12h")
    .describe("The longest that a person stays signed in."),
});

export const consoleSchema = z.strictObject({
  oidc: oidcSchema
    .transform(({ sessionTtl, ...rest }) => ({ ...rest, sessionTtlMs: sessionTtl }))
    .optional()
    .describe("Sign-in by OpenID Connect. Absent: only tokens sign in."),
});

export type OidcConfig = NonNullable<z.output<typeof consoleSchema>["oidc"]>;
