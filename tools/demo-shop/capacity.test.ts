import { describe, expect, it } from "vitest";
import { Capacity } from "./capacity.ts";

function offer(perSecond, seconds) {
  const capacity = new Capacity(200);
  const results = [];
  let utilisation = 0;
  for (let index = 0; index < perSecond * seconds; index++) {
    const nowMs = (index * 1000) / perSecond;
    results.push(capacity.take(1, nowMs));
    utilisation = capacity.utilisation(nowMs);
  }
  return { results, utilisation };
}

describe("the shop's capacity", () => {
  it("serves at once below capacity, and reports how busy it is", () => {
    const { results, utilisation } = offer(100, 10);
    expect(results.every((result) => result.served && result.waitMs === 0)).toBe(true);
    expect(utilisation).toBeCloseTo(0.5, 2);
  });

  it("slows, then fails what it cannot serve, when overloaded", () => {
    const { results, utilisation } = offer(1000, 10);
    const served = results.filter((result) => result.served);
    expect(served.length).toBe(200 * 10 + 200 + 25);
    expect(served.at(-1).waitMs).toBeGreaterThan(990);
    expect(utilisation).toBeCloseTo(1, 2);
  });
});
