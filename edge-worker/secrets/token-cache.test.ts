import { createHash } from "node:crypto";
import { expect, it } from "vitest";
import { TokenCache } from "./token-cache.ts";

it("can keep a token from its second use on", () => {
  const cache = new TokenCache();
  cache.setIfRepeated("head.claims.signature", 1);
  expect(cache.get("head.claims.signature")).toBeUndefined();
  cache.setIfRepeated("head.claims.signature", 1);
  expect(cache.get("head.claims.signature")).toBe(1);
});

it("never answers for a token that only ends like a remembered one", () => {
  const cache = new TokenCache();
  cache.set("head.claims.signature", 1);
  for (const forged of ["head.changed.signature", "head.claims.signaturE", "signature", ""]) {
    expect(cache.get(forged)).toBeUndefined();
  }
});

it("keeps the last 10,000 tokens, and never more than 20,000", () => {
  const cache = new TokenCache();
  const tokens = Array.from({ length: 45_000 }, (_, index) =>
    createHash("sha256").update(String(index)).digest("base64url"),
  );
  for (const token of tokens) cache.set(token, true);
  expect(tokens.slice(-10_000).every((token) => cache.get(token))).toBe(true);
  expect(tokens.slice(0, -20_000).some((token) => cache.get(token))).toBe(false);
});
