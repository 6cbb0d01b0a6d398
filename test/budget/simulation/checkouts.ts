// The callers. They buy, refund, ask again, and remember every final answer that they were given.
const DEADLINE_MS = 250;
const USERS = ["ann", "bo", "cy", "di", "ed"];

/** What the payer can still claim: the best reward that they were told of, less forfeits and refunds. */
export function owedFor({ purchase, answers, refunds, forfeit }) {
  const told = Math.max(0, ...answers.map((answer) => answer.rewardAmount));
  const reward = Math.min(told, forfeit?.leaves ?? Infinity);
  const refunded = refunds.reduce((sum, { request }) => sum + (request.amount ?? Infinity), 0);
  return Math.floor((reward * Math.max(0, purchase.amount - refunded)) / purchase.amount);
}

export class Checkouts {
  payments = [];
  /** Calls that have no final answer yet. */
  waiting = 0;
  #world;

  constructor(world) {
    this.#world = world;
  }

  get owed() {
    return this.payments.reduce((sum, payment) => sum + owedFor(payment), 0);
  }

  async buy(fields = {}) {
    const { random, time } = this.#world;
    const purchase = {
      transactionSn: `t${this.payments.length}`,
      userId: random.pick(USERS),
      amount: random.chance(0.1) ? random.between(2000, 6000) : random.between(100, 1000),
      purchasedAtMs: random.chance(0.7) ? time.nowMs() : undefined,
      ...fields,
    };
    const payment = { purchase, boughtAtMs: time.elapsedMs, answers: [], refunds: [] };
    this.payments.push(payment);
    return this.ask(payment);
  }

  async ask(payment) {
    const world = this.#world;
    const answer = await this.#untilFinal((rewardService) =>
      rewardService.reward(world.rules, payment.purchase),
    );
    const { transactionSn } = payment.purchase;
    world.note(() => `${transactionSn} is told ${JSON.stringify(answer)}`);
    if (answer.outcome === "conflict") return world.fail(`${transactionSn} conflicts with itself`);
    payment.answers.push(answer);
    payment.answeredAtMs ??= world.time.elapsedMs;
    await world.onAnswer(payment, answer);
    return answer;
  }

  refund(payment) {
    const { random } = this.#world;
    const amount = random.chance(0.5) ? undefined : random.between(1, payment.purchase.amount);
    const refund = { request: { refundId: `r${payment.refunds.length}`, amount }, answers: [] };
    payment.refunds.push(refund);
    payment.mayBeOvertaken ||= payment.answers.length === 0;
    return this.sendRefund(payment, refund);
  }

  async sendRefund(payment, { request, answers }) {
    const { transactionSn } = payment.purchase;
    const answer = await this.#untilFinal((rewardService) =>
      rewardService.refund(transactionSn, request),
    );
    this.#world.note(() => `${transactionSn} ${JSON.stringify([request, answer])}`);
    answers.push(answer);
    await this.#world.onRefund(payment);
  }

  async #untilFinal(call) {
    const { random, time, sidecars, fail } = this.#world;
    this.waiting++;
    for (;;) {
      const { name, clock, rewardService } = random.pick(sidecars);
      const { promise, resolve } = Promise.withResolvers();
      const cancel = time.after(DEADLINE_MS, resolve);
      if (clock.isAlive) void call(rewardService).then(resolve);
      const answer = await promise;
      cancel();
      if (answer === undefined && clock.isAlive) fail(`${name} outlasted the deadline`);
      if (answer !== undefined && answer.outcome !== "pending") {
        this.waiting--;
        return answer;
      }
      await time.sleep(random.between(50, 500));
    }
  }
}
