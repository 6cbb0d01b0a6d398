import type { Config } from "../../contracts/config/config.ts";
import type { ErrorTexts } from "../../contracts/config/error-page.ts";
import { closestLanguage } from "../languages/match.ts";
import { builtInTexts, offeredLanguages, ownTexts } from "../languages/texts.ts";

type OwnTexts = Config["edge"]["errorTexts"];

export function errorTextsIn(language: string, own: OwnTexts): ErrorTexts {
  return { ...builtInTexts(language).error, ...ownTexts<ErrorTexts>(language, own) };
}

/**
 * The languages that the page has texts in. The fallback is for visitors who accept none of them:
 * the language of the first room's waiting page, or else English.
 */
export function errorLanguages(
  own: OwnTexts,
  roomLanguage = "en",
): { offered: string[]; fallback: string } {
  const offered = offeredLanguages(own);
  return { offered, fallback: closestLanguage(roomLanguage, offered) ?? "en" };
}
