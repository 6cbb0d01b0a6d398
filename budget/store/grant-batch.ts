import type { GrantRequest } from "../rules/grant-request.ts";
import { drawsOf, owedBy } from "../rules/counters.ts";

/** Drafts in the lists that `lua/grant.lua` takes. */
export function encodeGrantBatch(requests: GrantRequest[]): object {
  const places = new Map<string, number>();
  const placeOf = (counter: string): number => {
    const place = places.get(counter) ?? places.size + 1;
    places.set(counter, place);
    return place;
  };

  function extraOf(request: GrantRequest): object | false {
    const { purchase, evaluation, draw, lookedUpAtVersion, replaces } = request;
    const refusal = request.isIncomplete ? "incomplete" : request.refusal;
    if (draw === undefined && (refusal ?? lookedUpAtVersion ?? replaces) === undefined)
      return false;
    const lottery = draw && {
      ...draw,
      stake: evaluation.stake,
      owed: placeOf(owedBy(purchase.userId)),
      draws: placeOf(drawsOf(purchase.userId)),
    };
    return { refusal, lookedUpAtVersion, replaces, lottery };
  }

  const caps: number[] = [];
  const capEnds = requests.map(({ evaluation }) => {
    for (const [counter, limit] of evaluation.limits) caps.push(placeOf(counter), limit);
    return caps.length;
  });
  const extras = requests.map(extraOf);
  return {
    hasMaxPerPayment: requests.every((request) => request.hasMaxPerPayment),
    counters: [...places.keys()],
    ids: requests.map(({ purchase }) => purchase.transactionSn),
    records: requests.map(({ record }) => record),
    rewards: requests.map(({ evaluation }) => evaluation.cashback),
    currencies: requests.map(({ currency }) => currency),
    extras,
    caps,
    capEnds,
  };
}
