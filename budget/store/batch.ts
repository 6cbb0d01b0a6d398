import type { Draft } from "../rules/draft.ts";
import { drawsOf, owedBy } from "../rules/counters.ts";

/** Drafts in the lists that `lua/grant.lua` takes. */
export function batchOf(drafts: Draft[]): object {
  const places = new Map<string, number>();
  const placeOf = (counter: string): number => {
    const place = places.get(counter) ?? places.size + 1;
    places.set(counter, place);
    return place;
  };

  function extraOf(draft: Draft): object | false {
    const { purchase, offer, draw, checked, replaces } = draft;
    const refusal = draft.isIncomplete ? "incomplete" : draft.refusal;
    if (draw === undefined && (refusal ?? checked ?? replaces) === undefined) return false;
    const lottery = draw && {
      ...draw,
      stake: offer.stake,
      owed: placeOf(owedBy(purchase.userId)),
      draws: placeOf(drawsOf(purchase.userId)),
    };
    return { refusal, checked, replaces, lottery };
  }

  const caps: number[] = [];
  const capEnds = drafts.map(({ offer }) => {
    for (const [counter, limit] of offer.limits) caps.push(placeOf(counter), limit);
    return caps.length;
  });
  const extras = drafts.map(extraOf);
  return {
    hasMaxPerPayment: drafts.every((draft) => draft.hasMaxPerPayment),
    counters: [...places.keys()],
    ids: drafts.map(({ purchase }) => purchase.transactionSn),
    records: drafts.map(({ record }) => record),
    rewards: drafts.map(({ offer }) => offer.cashback),
    currencies: drafts.map(({ currency }) => currency),
    extras,
    caps,
    capEnds,
  };
}
