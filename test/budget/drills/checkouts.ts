// Checkouts that use the real client, and keep every answer that they were given.
import { setTimeout as sleep } from "node:timers/promises";
import { createRewardsClient } from "../../../client/index.ts";
import { tokens } from "../../support/fixtures.ts";
import { inParallel } from "../../support/http.ts";
import { BATCH, CEILING, REWARD } from "./load.ts";

const USERS = 40;
const GIVE_UP_MS = 240_000;

export class Checkouts {
  campaign;
  /** By transactionSn: the purchase, and its first final answer once it has one. */
  payments = new Map();
  /** Callers who were told yes. */
  granted = 0;
  #isExhausted = false;
  #clients;
  #asked = 0;

  constructor(campaign, sidecarUrls) {
    this.campaign = campaign;
    // The sidecar's own deadline still holds. A busy machine must not add a second one.
    const options = { token: tokens.checkout, deadlineMs: 10_000 };
    this.#clients = sidecarUrls.map((url) => createRewardsClient({ url, ...options }));
  }

  get grantedIds() {
    const all = [...this.payments];
    return all.filter(([, { answer }]) => answer?.outcome === "granted").map(([id]) => id);
  }

  newPayment() {
    const { size } = this.payments;
    const purchase = {
      transactionSn: `t${size}`,
      userId: `user-${size % USERS}`,
      amount: 5 * REWARD,
      purchasedAt: new Date(),
    };
    this.payments.set(purchase.transactionSn, { purchase, answer: undefined });
    return this.payments.get(purchase.transactionSn);
  }

  async ask(payment) {
    const client = this.#clients[this.#asked++ % this.#clients.length];
    const answer = await client.reward(this.campaign, payment.purchase);
    if (answer.outcome === "rejected") throw new Error(JSON.stringify(answer));
    if (answer.outcome === "pending" || payment.answer !== undefined) return answer;
    payment.answer = answer;
    if (answer.outcome === "granted") this.granted++;
    if (answer.outcome === "exhausted") this.#isExhausted = true;
    return answer;
  }

  async askUntilFinal(payment) {
    for (const giveUpMs = Date.now() + GIVE_UP_MS; Date.now() < giveUpMs; await sleep(50)) {
      const answer = await this.ask(payment);
      if (answer.outcome !== "pending") return answer;
    }
    throw new Error(`${payment.purchase.transactionSn} of ${this.campaign} stayed pending`);
  }

  sendBatch() {
    return Promise.all(Array.from({ length: BATCH }, () => this.ask(this.newPayment())));
  }

  /** Asks again about these, or about all that are pending, until each answer is final. */
  replay(payments = [...this.payments.values()].filter(({ answer }) => answer === undefined)) {
    return inParallel(payments.length, CEILING, (index) => this.askUntilFinal(payments[index]));
  }

  async spend(grants) {
    while (this.granted < grants && !this.#isExhausted) {
      await this.replay(Array.from({ length: CEILING }, () => this.newPayment()));
    }
  }

  async spendTheRest() {
    await this.replay();
    this.#isExhausted = false;
    await this.spend(Infinity);
  }
}
