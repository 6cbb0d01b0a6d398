// Loads the ledger's rewards for the matching SQL, each with the amount that its campaign's rules
// allow.
import type { Config } from "../../contracts/config/config.ts";
import type { BookedReward, Books } from "../../budget/ledger/index.ts";
import { checkDraw } from "../../budget/rules/lottery.ts";
import { allowedRewards } from "../../budget/rules/evaluate.ts";
import { leavesAnyOut } from "../../budget/rules/required-fields.ts";
import { addDays, type Day, dayAt, startOf } from "../days.ts";
import type { DuckDb } from "../duckdb.ts";
import { sumOf } from "../money.ts";

const REWARD_COLUMNS = {
  id: "VARCHAR",
  campaign: "VARCHAR",
  user_id: "VARCHAR",
  currency: "VARCHAR",
  day: "DATE",
  purchase_amount: "BIGINT",
  /** The method that the checkout named, in lower case. NULL unless the reward depends on it. */
  purchase_method: "VARCHAR",
  granted: "BIGINT",
  taken_back: "BIGINT",
  /** How much of the purchase the ledger knows to be refunded. */
  refunded: "BIGINT",
  allowed: "BIGINT",
  may_be_trimmed: "BOOLEAN",
  /** The result of repeating the lottery draw, or NULL for a purchase that had no draw. */
  draw_check: "VARCHAR",
};

// Every time zone starts its day on a quarter hour, so one quarter hour always falls on one day.
const QUARTER_HOUR_MS = 900_000;

/** Fills the table `booked`. With no books, it stays empty. */
export class RewardLoader {
  readonly #duckdb: DuckDb;
  readonly #books: Books | undefined;
  readonly #campaigns: Config["campaigns"];
  readonly #timeZone: string;
  readonly #drawKey: string | undefined;
  readonly #days = new Map<number, Day>();

  constructor(
    duckdb: DuckDb,
    books: Books | undefined,
    campaigns: Config["campaigns"],
    timeZone: string,
    drawKey: string | undefined,
  ) {
    this.#duckdb = duckdb;
    this.#books = books;
    this.#campaigns = campaigns;
    this.#timeZone = timeZone;
    this.#drawKey = drawKey;
  }

  /** Loads every reward of this day, so that a reward with no payment is found too. */
  async loadDay(day: Day): Promise<void> {
    await this.#duckdb.load("booked", REWARD_COLUMNS, []);
    const [fromMs, toMs] = [day, addDays(day, 1)].map((it) => startOf(it, this.#timeZone));
    for await (const page of this.#books?.rewards({ fromMs, toMs }) ?? []) await this.#add(page);
  }

  /** Loads the rewards of the ids that a query gives, on whichever day they were booked. */
  async loadIds(query: string): Promise<void> {
    if (this.#books === undefined) return;
    const duckdb = this.#duckdb;
    await duckdb.run(`CREATE OR REPLACE TABLE unbooked AS (${query}) EXCEPT SELECT id FROM booked`);
    const { count } = await duckdb.one<{ count: number }>("SELECT count(*) AS count FROM unbooked");
    for (let start = 0; start < count; start += 50_000) {
      const page = await duckdb.all<{ id: string }>(
        `FROM unbooked WHERE rowid >= ${start} AND rowid < ${start + 50_000}`,
      );
      await this.#add(await this.#books.rewardsFor(page.map((row) => row.id)));
    }
    await duckdb.run("DROP TABLE unbooked");
  }

  async save(): Promise<string> {
    const file = await this.#duckdb.save("rewards", "FROM booked");
    await this.#duckdb.run("DROP TABLE booked");
    return file;
  }

  #dayOf(instantMs: number): Day {
    const quarter = Math.floor(instantMs / QUARTER_HOUR_MS);
    const day = this.#days.get(quarter) ?? dayAt(instantMs, this.#timeZone);
    this.#days.set(quarter, day);
    return day;
  }

  #add(rewards: BookedReward[]): Promise<void> {
    const rows = rewards.flatMap((reward) => {
      const { purchase, decidedAtMs, refunds, lottery } = reward;
      if (reward.outcome !== "granted" || purchase === undefined) return [];
      // A campaign that has left the config has no rules to check against.
      const campaign = this.#campaigns[reward.campaign];
      // A lottery's limits can reduce only a win, so they are left out when a loss is checked.
      const inForce =
        campaign && (reward.lotteryWin ? campaign : { ...campaign, lottery: undefined });
      const rules =
        inForce && !reward.isFromEvent ? allowedRewards(inForce, purchase, decidedAtMs) : undefined;
      const isWhollyRefunded = refunds.some((refund) => refund.amount === undefined);
      return {
        id: reward.transactionSn,
        campaign: reward.campaign,
        user_id: purchase.userId,
        currency: reward.currency,
        day: this.#dayOf(purchase.purchasedAtMs ?? decidedAtMs),
        purchase_amount: reward.isFromEvent ? undefined : purchase.amount,
        purchase_method: leavesAnyOut(campaign?.methods) ? purchase.method?.toLowerCase() : null,
        granted: reward.rewardAmount,
        taken_back: reward.takenBack,
        refunded: isWhollyRefunded ? null : sumOf(refunds.map((refund) => refund.amount ?? 0)),
        allowed: reward.lotteryWin ? rules?.prize : rules?.cashback,
        may_be_trimmed: rules?.mayBeTrimmed,
        draw_check:
          lottery && checkDraw(this.#drawKey, reward.campaign, reward.transactionSn, lottery),
      };
    });
    return this.#duckdb.append("booked", REWARD_COLUMNS, rows);
  }
}
