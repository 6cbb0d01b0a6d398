import { expect, it } from "vitest";
import { bypassSchema } from "./bypass.ts";

const parse = (address) => bypassSchema.safeParse({ addresses: [address] });

it.each(["203.0.113.7", "203.0.113.7/24", " 10.0.0.0/8 ", "2001:DB8::/32", "::1"])(
  "takes %s for bypass",
  (address) => expect(parse(address).success).toBe(true),
);

it.each([
  "203.0.113",
  "010.0.0.1",
  "203.0.113.0/33",
  "::/129",
  "10.0.0.1-10.0.0.9",
  "office",
  "",
  7,
])("refuses %j, and shows what a range looks like", (address) =>
  expect(parse(address).error.issues[0].message).toContain("203.0.113.0/24"),
);
