import { describe, expect, it } from "vitest";
import { countOutOfOrder } from "./fairness.ts";

const first = {
  audience: "pass:sale",
  askedMs: 0,
  ticketedMs: 100,
  stillWaitingMs: 20_000,
  calledMs: 21_000,
};

describe("counting visitors called out of order", () => {
  it.each([
    ["a later joiner called later", { askedMs: 200, ticketedMs: 300, calledMs: 22_000 }, 0],
    ["a later joiner called first", { askedMs: 200, ticketedMs: 300, calledMs: 5000 }, 1],
    ["a walk-in past somebody waiting", { askedMs: 200, calledMs: 250 }, 1],
    ["a walk-in to another room", { audience: "pass:other", askedMs: 200, calledMs: 250 }, 0],
    ["a join that overlapped", { askedMs: 50, ticketedMs: 150, calledMs: 5000 }, 0],
    ["a call within the snapshot's age", { askedMs: 200, ticketedMs: 300, calledMs: 19_000 }, 0],
    ["somebody never called", { askedMs: 200, ticketedMs: 300 }, 0],
  ])("%s", (_, second, expected) => {
    expect(countOutOfOrder([second, first])).toBe(expected);
  });

  it.each([
    ["in the same lane", "overflow", 1],
    ["in another lane", "main", 0],
    ["who walked in", undefined, 1],
  ])("a later arrival %s", (_, lane, expected) => {
    const second = { audience: "pass:sale", lane, askedMs: 200, calledMs: 5000 };
    expect(countOutOfOrder([second, { ...first, lane: "overflow" }])).toBe(expected);
  });
});
