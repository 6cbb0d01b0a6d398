import type { Config } from "../../contracts/config/config.ts";
import type { ErrorTexts } from "../../contracts/config/error-page.ts";
import { BUILT_IN } from "../languages/built-in-texts.ts";
import { en } from "../languages/en.ts";

type OwnTexts = Config["edge"]["errorTexts"];

export function errorTextsIn(language: string, own: OwnTexts): ErrorTexts {
  return { ...(BUILT_IN.get(language.replace(/-.*/, "")) ?? en).error, ...own[language] };
}

/**
 * The languages that the page has texts in. The first is for visitors who accept none of them: the
 * language of the first room's waiting page, or else English.
 */
export function errorLanguages(own: OwnTexts, roomLanguage = "en"): [string, ...string[]] {
  const offered = new Set([...Object.keys(own), ...BUILT_IN.keys()]);
  const fallback = [roomLanguage, roomLanguage.replace(/-.*/, "")].find((it) => offered.has(it));
  offered.delete(fallback ?? "en");
  return [fallback ?? "en", ...offered];
}
