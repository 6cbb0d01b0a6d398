import * as fc from "fast-check";
import { expect, it } from "vitest";
import { splitRate } from "./split.ts";

const room = (demand, min = 1, max = 1000) => ({ demand, min, max });

it.each([
  ["a lone room gets it all", [room(0)], [100]],
  ["a shortage is shared by demand", [room(900), room(300)], [74, 26]],
  ["a quiet room gets its demand, and half of what is spare", [room(60), room(0)], [80, 20]],
  ["what a capped room cannot take goes to the other", [room(900, 1, 10), room(300)], [10, 90]],
  ["a room's minimum is taken from the other", [room(9000), room(40, 30)], [70, 30]],
  ["a busy fixed room is served first", [room(500, 40, 40), room(500)], [40, 60]],
  ["an idle fixed room takes nothing away", [room(0, 40, 40), room(500)], [40, 100]],
])("of 100 a second, %s", (_, requests, rates) => {
  expect(splitRate(100, requests).map(Math.round)).toEqual(rates);
});

it("keeps every room within its bounds", async () => {
  const request = fc
    .tuple(fc.nat(5000), fc.nat(50), fc.nat(500))
    .map(([demand, min, more]) => room(demand, min, min + more));
  const property = fc.property(fc.nat(2000), fc.array(request), (total, requests) => {
    for (const [index, rate] of splitRate(total, requests).entries()) {
      expect(rate).toBeGreaterThanOrEqual(requests[index].min);
      expect(rate).toBeLessThanOrEqual(requests[index].max);
    }
  });
  await fc.assert(property, { seed: 1 });
});
