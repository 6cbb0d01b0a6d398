import { createHmac } from "node:crypto";
import type { Campaign } from "../../contracts/config/campaigns.ts";

type Lottery = NonNullable<Campaign["lottery"]>;

export function oddsFor({ tiers, oneIn }: Lottery, tier: string | undefined): number {
  return (tier !== undefined && Object.hasOwn(tiers, tier) && tiers[tier]) || oneIn;
}

/** A keyed hash, so that asking again never draws again, and nobody without the key can foresee it. */
export function wins(key: string, campaign: string, transactionSn: string, oneIn: number): boolean {
  const digest = createHmac("sha256", key).update(`${campaign}\n${transactionSn}`).digest();
  return digest.readUIntBE(0, 6) % oneIn === 0;
}
