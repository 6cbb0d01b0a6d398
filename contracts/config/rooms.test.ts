import { describe, expect, it } from "vitest";
import { roomSchema } from "./rooms.ts";

const problemsOf = (room) => roomSchema.safeParse(room).error?.issues.map((it) => it.message);

describe("renewUpTo", () => {
  it.each([
    [{}, 3_600_000],
    [{ passTtl: "59m" }, 3_600_000],
    [{ passTtl: "1h" }, undefined],
    [{ passTtl: "2h" }, undefined],
    [{ passTtl: "2h", renewUpTo: "3h" }, 10_800_000],
    [{ renewUpTo: "20m" }, 1_200_000],
    [{ renewUpTo: "off" }, undefined],
  ])("of %j is %s ms", (room, renewUpToMs) => {
    expect(roomSchema.parse(room).renewUpToMs).toBe(renewUpToMs);
  });

  it.each([
    ["15m", "longer than passTtl, or off"],
    ["2d", "from 1s to 1d"],
    ["never", "expected off, or a duration"],
    [30, "with its unit"],
  ])("refuses %s", (renewUpTo, reason) => {
    expect(problemsOf({ renewUpTo })).toEqual([expect.stringContaining(reason)]);
  });
});

describe("cookieDomain", () => {
  it.each([
    ["shop.example", "shop.example"],
    [".Shop.CO.JP", "shop.co.jp"],
    ["shop.localhost.", "shop.localhost"],
    ["team.workers.dev", "team.workers.dev"],
    ["bücher.example", "xn--bcher-kva.example"],
  ])("reads %s as %s", (cookieDomain, expected) => {
    expect(roomSchema.parse({ cookieDomain }).cookieDomain).toBe(expected);
  });

  it.each([
    "https://shop.example",
    "shop.example:443",
    "*.shop.example",
    "a.example; Secure",
    "127.0.0.1",
    "a..example",
    "",
  ])("refuses %j, which is no domain", (cookieDomain) => {
    expect(problemsOf({ cookieDomain })).toEqual([expect.stringContaining("expected a domain")]);
  });

  it.each(["com", "co.jp", "workers.dev", "localhost"])(
    "refuses the public suffix %s",
    (cookieDomain) => {
      expect(problemsOf({ cookieDomain })).toEqual([expect.stringContaining("public suffix")]);
    },
  );
});
