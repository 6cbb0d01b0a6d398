import type { Claim } from "../rules/claim.ts";
import { drawsOf, owedBy } from "../rules/counters.ts";

/** Claims in the lists that `lua/grant.lua` takes. */
export function batchOf(claims: Claim[], nowMs: number): object {
  const places = new Map<string, number>();
  const placeOf = (counter: string): number => {
    const place = places.get(counter) ?? places.size + 1;
    places.set(counter, place);
    return place;
  };

  function extraOf({
    purchase: { userId },
    offer: { refusal, stake },
    draw,
    checked,
  }: Claim): object | false {
    if (draw === undefined) return (refusal ?? checked) !== undefined && { refusal, checked };
    const [owed, draws] = [placeOf(owedBy(userId)), placeOf(drawsOf(userId))];
    return { checked, lottery: { stake, owed, draws, wins: draw.wins, maxDraws: draw.maxDraws } };
  }

  const caps: number[] = [];
  const capEnds = claims.map(({ offer }) => {
    for (const [counter, limit] of offer.limits) caps.push(placeOf(counter), limit);
    return caps.length;
  });
  const extras = claims.map(extraOf);
  const times = claims.map(({ purchase }) => purchase.purchasedAtMs ?? 0);
  return {
    newestMs: Math.max(nowMs, ...times),
    counters: [...places.keys()],
    ids: claims.map(({ purchase }) => purchase.transactionSn),
    records: claims.map(({ record }) => record),
    rewards: claims.map(({ offer }) => offer.cashback),
    times,
    extras,
    caps,
    capEnds,
  };
}
