import { describe, expect, it } from "vitest";
import { roomPageSchema } from "../../contracts/config/room-page.ts";
import { BUILT_IN } from "./built-in-texts.ts";
import { chooseLanguage, directionOf } from "./match.ts";
import { builtInTexts, offeredLanguages, ownTexts } from "./texts.ts";

const choose = (header, ...own) =>
  chooseLanguage(header, offeredLanguages(Object.fromEntries(own.map((tag) => [tag, {}]))));

it.each([
  ["ja-JP,ja;q=0.9,en;q=0.8", "ja"],
  ["sv, en-GB;q=0.5, JA;Q=0.7", "ja"],
  ["ja;q=0, en;q=0.1", "en"],
  ["zh", "zh-Hans"],
  ["zh-CN", "zh-Hans"],
  ["zh-SG", "zh-Hans"],
  ["zh-Hans-HK", "zh-Hans"],
  ["zh-Hans-TW", "zh-Hans"],
  ["zh-tw", "zh-Hant"],
  ["zh-HK", "zh-Hant"],
  ["zh-MO", "zh-Hant"],
  ["zh-Hant-CN", "zh-Hant"],
  ["es-419", "es"],
  ["pt_BR", "pt"],
  ["in-ID", "id"],
  ["de-CH-1996", "de"],
  ["ar-EG-u-nu-latn", "ar"],
  ["hi-Latn,en;q=0.5", "en"],
  ["kok,arn,fil", undefined],
  ["sv,*;q=0.5", undefined],
  [";;;q=,", undefined],
  [null, undefined],
])("chooses for Accept-Language %j the built-in %s", (header, language) => {
  expect(choose(header)).toBe(language);
});

it.each([
  ["zh-Hans", ["zh-TW"], "zh-Hans"],
  ["zh-Hans", ["zh-TW", "zh-CN"], "zh-CN"],
  ["zh-Hant", ["zh-CN", "zh-tw"], "zh-tw"],
  ["zh-TW", ["zh"], "zh-Hant"],
  ["zh-MO", ["zh-TW", "zh-HK"], "zh-HK"],
  ["es-MX", ["es-419"], "es-419"],
  ["es-AR", ["es", "es-419"], "es-419"],
  ["es-ES", ["es-419"], "es"],
  ["pt", ["pt-PT", "pt-BR"], "pt-BR"],
  ["pt-AO", ["pt-BR", "pt-PT"], "pt-PT"],
  ["en-US", ["en-GB"], "en"],
  ["en-AU", ["en-GB"], "en-GB"],
  ["en-GB", ["en-US", "en"], "en"],
  ["fr-CA", ["fr-FR"], "fr-FR"],
  ["sr-Latn", ["sr"], undefined],
])("chooses for %s, where the operator wrote %j, %s", (header, own, language) => {
  expect(choose(header, ...own)).toBe(language);
});

it("adds a region's texts to its language's, and never to another script's", () => {
  const own = { "es-419": { a: 1 }, es: { a: 2, b: 2 }, zh: { a: 3 }, "zh-Hant": { b: 4 } };
  expect(ownTexts("es-419", own)).toEqual({ a: 1, b: 2 });
  expect(ownTexts("es", own)).toEqual({ a: 2, b: 2 });
  expect(ownTexts("zh-TW", own)).toEqual({ b: 4 });
  expect(builtInTexts("zh-TW")).toBe(BUILT_IN["zh-Hant"]);
});

it("knows which languages run from right to left, built in or not", () => {
  const tags = ["ar", "ar-EG", "he", "fa", "ur", "en", "hi", "zh-Hant", "qaa"];
  expect(tags.filter((tag) => directionOf(tag) === "rtl")).toEqual(tags.slice(0, 5));
});

describe("the config", () => {
  const accepts = (tag) =>
    roomPageSchema.safeParse({ language: tag, texts: { [tag]: {} } }).success;

  it.each(["es-419", "zh-Hant-HK", "pt-br", "fil", "de-CH-1996"])("takes the tag %s", (tag) => {
    expect(accepts(tag)).toBe(true);
  });

  it.each(["japanese", "en-", "en-US-US", 'en"><b', "e"])("refuses the tag %s", (tag) => {
    expect(accepts(tag)).toBe(false);
  });
});

describe.each(Object.keys(BUILT_IN).filter((tag) => tag !== "en"))("%s", (tag) => {
  const all = ({ page, error }) => ({ ...page, ...error });
  const placeholders = (texts) =>
    Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, text.match(/\{\w+\}/g)]));

  it("translates every text, and keeps its placeholders", () => {
    const [texts, english] = [all(BUILT_IN[tag]), all(BUILT_IN.en)];
    expect(placeholders(texts)).toEqual(placeholders(english));
    const untranslated = Object.keys(english).filter((key) => texts[key] === english[key]);
    expect(untranslated.filter((key) => key !== "etaRange")).toEqual([]);
  });
});
