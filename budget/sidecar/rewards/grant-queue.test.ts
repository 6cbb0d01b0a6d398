import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { DEADLINE_MS, PENDING } from "./answers.ts";
import { GrantQueue } from "./grant-queue.ts";
import { systemClock } from "./dependencies.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** A queue in front of a script that answers each id as `decide` says. */
function queueOf(decide) {
  const batches = [];
  const grant = async (requests) => {
    const ids = requests.map(({ purchase }) => purchase.transactionSn);
    batches.push(ids);
    return { answersVersion: "1:0", result: await Promise.all(ids.map(decide)) };
  };
  const queue = new GrantQueue("c", { grant }, { clock: systemClock, onFault: () => {} });
  const answers = {};
  const ask = (id) => {
    const deciding = queue.decide({ purchase: { transactionSn: id } }, Date.now());
    void deciding.then((answer) => (answers[id] = answer));
  };
  return { ask, answers, batches };
}

it("sends what arrives together as one batch", async () => {
  const { ask, answers, batches } = queueOf(() => 7);
  for (const id of "abc") ask(id);
  await vi.advanceTimersByTimeAsync(0);
  expect(batches).toEqual([["a", "b", "c"]]);
  expect(answers.c).toEqual({ outcome: "granted", rewardAmount: 7 });
});

it.each([
  ["hangs", () => new Promise(() => {})],
  ["fails", () => Promise.reject(new Error("down"))],
  ["is at its ceiling", () => "wait"],
])("answers each at its own deadline, and then sends no more, when Redis %s", async (_, decide) => {
  const { ask, answers, batches } = queueOf(decide);
  ask("a");
  await vi.advanceTimersByTimeAsync(100);
  ask("b");
  await vi.advanceTimersByTimeAsync(DEADLINE_MS - 100);
  expect(answers).toEqual({ a: PENDING });
  await vi.advanceTimersByTimeAsync(100);
  expect(answers).toEqual({ a: PENDING, b: PENDING });

  const sent = batches.length;
  await vi.advanceTimersByTimeAsync(1000);
  expect([batches.length, vi.getTimerCount()]).toEqual([sent, 0]);
});

it("answers a repeat while many purchases wait at the ceiling, and grants those oldest first", async () => {
  let room = 0;
  const { ask, answers } = queueOf((id) => (id === "repeat" || room-- > 0 ? 1 : "wait"));
  for (let n = 0; n < 1000; n++) ask(`early-${n}`);
  await vi.advanceTimersByTimeAsync(50);
  ask("repeat");
  await vi.advanceTimersByTimeAsync(10);
  expect(Object.keys(answers)).toEqual(["repeat"]);

  room = 1;
  ask("late");
  await vi.advanceTimersByTimeAsync(10);
  expect(Object.keys(answers)).toEqual(["repeat", "early-0"]);
});
