import type { RoomRules } from "../settings.ts";
import type { Admission } from "./messages.ts";

type RenewalRules = Pick<RoomRules, "passTtlMs" | "renewUpToMs">;

/**
 * A pass is renewed once this share of `passTtl` is used up. So its holder may always pause for
 * the rest of `passTtl`, and most requests need no new signature.
 */
const SHARE_BETWEEN_RENEWALS = 0.1;

/** The latest expiry that renewals can give a pass, in whole seconds since 1970. */
export function finalExpiry({ iat, exp }: Admission, { renewUpToMs = 0 }: RenewalRules): number {
  return Math.max(exp, iat + Math.floor(renewUpToMs / 1000));
}

/** The pass as it would be if it were renewed now. Its expiry never moves backwards. */
export function renewedAt(nowMs: number, pass: Admission, rules: RenewalRules): Admission {
  const fromNow = Math.floor((nowMs + rules.passTtlMs) / 1000);
  const exp = Math.max(pass.exp, Math.min(fromNow, finalExpiry(pass, rules)));
  return { jti: pass.jti, iat: pass.iat, exp };
}

/** An expired pass is never due, although `checkoutGrace` may still accept it. */
export function isDueForRenewal(nowMs: number, pass: Admission, rules: RenewalRules): boolean {
  const leftMs = pass.exp * 1000 - nowMs;
  if (leftMs <= 0 || leftMs > rules.passTtlMs * (1 - SHARE_BETWEEN_RENEWALS)) return false;
  return renewedAt(nowMs, pass, rules).exp > pass.exp;
}
