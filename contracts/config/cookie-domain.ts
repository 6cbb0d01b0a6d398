import { parse } from "tldts";
import { z } from "zod";

const NEEDS_DOMAIN = "expected a domain such as shop.example, without scheme, port or *";

/** The form in which a request names its host: lower case, and punycode for other scripts. */
function asHostName(text: string): string {
  const withoutOuterDots = text.replace(/^\.|\.$/g, "");
  return URL.parse(`https://${withoutOuterDots}`)?.hostname ?? "";
}

/** Browsers drop a cookie for such a domain, so no visitor could keep a place. */
function isPublicSuffix(domain: string): boolean {
  return parse(domain, { allowPrivateDomains: true }).publicSuffix === domain;
}

/** The `Domain` of a cookie. A leading dot is accepted, and means nothing, as in browsers. */
export const cookieDomain = z
  .string({ error: NEEDS_DOMAIN })
  .regex(/^\.?[\p{L}\p{M}\p{N}-]+(?:\.[\p{L}\p{M}\p{N}-]+)*\.?$/u, { error: NEEDS_DOMAIN })
  .transform(asHostName)
  .refine((domain) => domain !== "" && parse(domain).isIp !== true, {
    error: NEEDS_DOMAIN,
    abort: true,
  })
  .refine((domain) => !isPublicSuffix(domain), {
    error: "browsers refuse cookies for a public suffix; name your own domain, such as shop.co.jp",
  });
