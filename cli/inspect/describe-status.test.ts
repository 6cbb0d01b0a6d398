import { expect, it } from "vitest";
import { describeRoom } from "./describe-status.ts";

const room = { name: "sale", state: "open", waiting: 34, admitPerSecond: 20, reason: "idle" };

it.each([
  [{ main: { waiting: 34, present: 0 } }, "0 waiting, 34 absent"],
  [
    { main: { waiting: 30, present: 10 }, vip: { waiting: 4, present: 3 } },
    "13 waiting, 21 absent",
  ],
  [{ main: { waiting: 34, present: 34 } }, "34 waiting"],
  [undefined, "34 waiting"],
])("counts those who have left apart from those who wait, in the lanes %j", (lanes, words) => {
  expect(describeRoom({ ...room, lanes })).toBe(`Room sale: open, ${words}, 20 a second (idle)`);
});
