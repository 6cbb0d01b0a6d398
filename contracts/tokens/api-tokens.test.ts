import { expect, it } from "vitest";
import { parseTokens, readTokenEntries } from "./api-tokens.ts";

const token = "t".repeat(32);

it("reads entries that are joined by commas or on lines of their own", () => {
  expect(parseTokens(` a:viewer:${token},\r\nb@shop:operator+bypass:${token}\n`)).toEqual([
    { name: "a", roles: ["viewer"], token },
    { name: "b@shop", roles: ["operator", "bypass"], token },
  ]);
});

it.each([
  ["no role", `b::${token}`],
  ["an unknown role", `b:viewer+admin:${token}`],
  ["a short token", "b:viewer:short"],
  ["no name", `:viewer:${token}`],
  ["a fourth field", `b:viewer:${token}:x`],
])("refuses an entry with %s, which does not hide the others from the Worker", (_, entry) => {
  const text = `${entry},a:operator:${token}`;
  expect(() => parseTokens(text)).toThrow("entry 1 of SURGEGATE_TOKENS");
  expect(readTokenEntries(text)[1]).toMatchObject({ name: "a", roles: ["operator"], token });
});
