import { createHmac } from "node:crypto";
import type { Campaign } from "../../contracts/config/campaigns.ts";
import type { RewardRecord } from "./record.ts";

type Lottery = NonNullable<Campaign["lottery"]>;

export function oddsFor({ tiers, oneIn }: Lottery, tier: string | undefined): number {
  return (tier !== undefined && Object.hasOwn(tiers, tier) && tiers[tier]) || oneIn;
}

/** The draw is a keyed hash of the id, so a retry gets the same result and nobody can predict it. */
export function wins(key: string, campaign: string, transactionSn: string, oneIn: number): boolean {
  const digest = createHmac("sha256", key).update(`${campaign}\n${transactionSn}`).digest();
  return digest.readUIntBE(0, 6) % oneIn === 0;
}

// The id is cached, because every draw needs it and a process has only one key.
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

/** Repeats a recorded draw at its recorded odds, and says whether the result is the same. */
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
