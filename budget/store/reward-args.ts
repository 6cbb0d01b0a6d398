// Encodes the arguments of `lua/grant.lua` and `lua/quote.lua`, whose headers describe them.
import { drawsOf, owedBy } from "../rules/counters.ts";
import type { Evaluation } from "../rules/evaluate.ts";
import type { GrantRequest } from "../rules/grant-request.ts";

/** Collects the `counters` and `caps` lists of one call, with each counter's name listed once. */
class CounterLists {
  readonly caps: number[] = [];
  readonly #indexes = new Map<string, number>();

  get counters(): string[] {
    return [...this.#indexes.keys()];
  }

  /** Returns how many items were added to `caps`. */
  addCaps({ limits }: Evaluation): number {
    for (const [counter, limit] of limits) this.caps.push(this.#indexOf(counter), limit);
    return 2 * limits.length;
  }

  addLottery(userId: string, { stake, maxDraws }: Evaluation, wins: boolean): object | undefined {
    if (stake === 0) return undefined;
    const owedCounter = this.#indexOf(owedBy(userId));
    return { stake, wins, maxDraws, owedCounter, drawsCounter: this.#indexOf(drawsOf(userId)) };
  }

  /** Indexes count from 1, as in Lua. */
  #indexOf(counter: string): number {
    const index = this.#indexes.get(counter) ?? this.#indexes.size + 1;
    this.#indexes.set(counter, index);
    return index;
  }
}

export function grantArgs(requests: GrantRequest[]): object {
  const lists = new CounterLists();
  const batchCurrency = requests[0]?.currency;

  function extraOf(request: GrantRequest): object | false {
    const { purchase, evaluation, winsDraw, lookedUpAtVersion, replaces } = request;
    // Currencies differ within a batch only if the config was reloaded while it was gathered.
    const currency = request.currency === batchCurrency ? undefined : request.currency;
    const refusal = request.isIncomplete ? "incomplete" : request.refusal;
    const lottery = lists.addLottery(purchase.userId, evaluation, winsDraw);
    if ((lottery ?? currency ?? refusal ?? lookedUpAtVersion ?? replaces) === undefined)
      return false;
    return { currency, refusal, lookedUpAtVersion, replaces, lottery };
  }

  const capLengths = requests.map(({ evaluation }) => lists.addCaps(evaluation));
  const [capLength] = capLengths;
  const extras = requests.map(extraOf);
  return {
    currency: batchCurrency,
    hasMaxPerPayment: requests.every((request) => request.hasMaxPerPayment),
    counters: lists.counters,
    caps: lists.caps,
    ids: requests.map(({ purchase }) => purchase.transactionSn),
    plainRecords: requests.map(({ plainRecord }) => plainRecord),
    cashbacks: requests.map(({ evaluation }) => evaluation.cashback),
    // Redis spends time on every item that it decodes, so a list that says nothing is left out.
    ...(capLengths.every((length) => length === capLength) ? { capLength } : { capLengths }),
    extras: extras.some(Boolean) ? extras : undefined,
  };
}

export function quoteArgs(userId: string, evaluation: Evaluation, currency: string): object {
  const lists = new CounterLists();
  lists.addCaps(evaluation);
  const lottery = lists.addLottery(userId, evaluation, true);
  const { refusal, cashback } = evaluation;
  return { currency, refusal, cashback, lottery, counters: lists.counters, caps: lists.caps };
}
