// Two seeded days that hold every class of fault between them.
import type { ConfigInput } from "../../contracts/config/config.ts";
import { addDays, startOf } from "../../reconcile/index.ts";
import { type Random, seededRandom } from "../shared/random.ts";
import { reconcileSection } from "./config.ts";
import { SampleDay, type ShopPayment } from "./sample-day.ts";
import { dropAcknowledgement, plantInRecords, plantInRewards, refund } from "./faults.ts";
import { TIME_ZONE, writeDayFiles } from "./files.ts";

const MERCHANTS = ["books", "grocer", "online-games", "online-music", "ramen"];
const CAMPAIGN = "giveaway";

export interface TwoDays {
  config: ConfigInput;
  /**
   * The first day, whose files are written. Book its `rewards` and strand some money before the
   * run.
   */
  first: SampleDay;
  /**
   * The payment whose case the test must dismiss after the first run. The second day's files match
   * it.
   */
  toDismiss: string;
  writeSecond(): Promise<SampleDay>;
}

function seededDay(day: string, random: Random, count: number): SampleDay {
  const below = (limit: number): number => Math.floor(random() * limit);
  const payments = Array.from({ length: count }, (_, index): ShopPayment => {
    const amount = 100 + below(30_000);
    return {
      // Twenty digits, a leading zero, and neighbours that differ only in the last.
      transactionSn: `0${day.replaceAll("-", "")}${String(index).padStart(11, "0")}`,
      userId: `user-${below(count)}`,
      merchantId: MERCHANTS[below(MERCHANTS.length)] ?? "",
      amount,
      paidAt: new Date(startOf(day, TIME_ZONE) + below(86_400_000)).toISOString(),
      campaign: CAMPAIGN,
      rewardOutcome: "granted",
      rewardAmount: Math.floor(amount / 5),
    };
  });
  const sample = new SampleDay(day, random, payments);
  for (const { transactionSn, userId, merchantId, amount, paidAt, rewardAmount = 0 } of payments) {
    const purchasedAtMs = Date.parse(paidAt);
    const purchase = { transactionSn, userId, merchantId, amount, purchasedAtMs };
    sample.rewards.push({ purchase, rewardAmount, decidedAtMs: purchasedAtMs });
  }
  for (const method of ["wallet", "card", "transfer"] as const) refund(sample.addSale(method), 100);
  return sample;
}

/**
 * Writes the first day's files. `count` is the number of payments in a day, and must be at least
 * 100.
 */
export async function writeTwoDays(
  folder: string,
  seed: number,
  day: string,
  count: number,
): Promise<TwoDays> {
  const random = seededRandom(seed);
  const first = seededDay(day, random, count);
  plantInRewards(first);
  plantInRecords(first);
  const closing = await writeDayFiles(folder, first);

  const saleWith = (name: string): SampleDay["sales"] => {
    const subject = first.planted.find((fault) => fault.class === name)?.subject;
    return first.sales.filter((sale) => sale.payment.transactionSn === subject);
  };
  const late = {
    late_acknowledgement: saleWith("dropped_acknowledgement"),
    late_match: saleWith("unacknowledged"),
  };

  async function writeSecond(): Promise<SampleDay> {
    const second = seededDay(addDays(day, 1), random, count);
    // One more than the cap allows.
    for (let dropped = 0; dropped < 4; dropped++) dropAcknowledgement(second, "reversal_held");
    for (const [name, [sale]] of Object.entries(late))
      second.plant(name, sale?.payment.transactionSn ?? "");
    for (const sale of Object.values(late).flat()) {
      const lateRow = { platform: [], bank: [], journal: sale.platform, journalDay: second.day };
      second.sales.push({ ...sale, ...lateRow });
    }
    await writeDayFiles(folder, second, closing);
    return second;
  }

  const campaigns = { [CAMPAIGN]: { currency: "JPY", budget: 10_000_000_000, cashback: "20%" } };
  const toDismiss = late.late_match[0]?.payment.transactionSn ?? "";
  return {
    config: { campaigns, reconcile: reconcileSection(folder) },
    first,
    toDismiss,
    writeSecond,
  };
}
