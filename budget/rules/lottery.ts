import { createHmac } from "node:crypto";
import type { Campaign } from "../../contracts/config/campaigns.ts";
import type { RewardRecord } from "./record.ts";

type Lottery = NonNullable<Campaign["lottery"]>;

export function oddsFor({ tiers, oneIn }: Lottery, tier: string | undefined): number {
  return (tier !== undefined && Object.hasOwn(tiers, tier) && tiers[tier]) || oneIn;
}

/** A keyed hash, so that asking again never draws again, and nobody without the key can foresee it. */
export function wins(key: string, campaign: string, transactionSn: string, oneIn: number): boolean {
  const digest = createHmac("sha256", key).update(`${campaign}\n${transactionSn}`).digest();
  return digest.readUIntBE(0, 6) % oneIn === 0;
}

// Every purchase needs the id, and a process has one key.
let latest = { key: "", id: "" };

/** A short name for a key, stored with each draw. It is a keyed hash too, so it gives nothing away. */
export function keyIdOf(key: string): string {
  if (latest.key !== key) {
    latest = { key, id: createHmac("sha256", key).update("key id").digest("hex").slice(0, 8) };
  }
  return latest.id;
}

export type DrawCheck =
  | "confirmed"
  /** There is no key, or the record does not say which one made the draw. */
  | "unchecked"
  | "other_key"
  | "false_win"
  | "false_loss";

/** Makes a recorded draw again, at the odds that it had. */
export function checkDraw(
  key: string | undefined,
  campaign: string,
  transactionSn: string,
  { draw, drawTerms, repaid }: Pick<RewardRecord, "draw" | "drawTerms" | "repaid">,
): DrawCheck {
  if (key === undefined || !drawTerms?.keyId) return "unchecked";
  if (drawTerms.keyId !== keyIdOf(key)) return "other_key";
  const isWinning = wins(key, campaign, transactionSn, drawTerms.oneIn);
  if (draw === "won" && !isWinning) return "false_win";
  // A winning draw gives only the cashback when its stake went to repay returned purchases.
  return draw === "lost" && isWinning && repaid === 0 ? "false_loss" : "confirmed";
}

/** Whether the key gives a transaction a win at the odds of any tier, for when its tier is unknown. */
export function couldWin(
  key: string,
  campaign: string,
  transactionSn: string,
  { oneIn, tiers }: Lottery,
): boolean {
  return [oneIn, ...Object.values(tiers)].some((odds) => wins(key, campaign, transactionSn, odds));
}
