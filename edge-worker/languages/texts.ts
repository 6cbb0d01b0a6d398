// Lays an operator's own texts over the built-in ones.
import { BUILT_IN } from "./built-in-texts.ts";
import { en } from "./en.ts";
import { closestLanguage, parseTag, type Tag } from "./match.ts";
import type { Translation } from "./translation.ts";

/**
 * The operator's languages and the built-in ones. An operator's `zh-TW` stands in for the built-in
 * `zh-Hant`, which means the same, so that no visitor who reads it misses the operator's words.
 */
export function offeredLanguages(own: Record<string, unknown>): string[] {
  const ownTags = Object.keys(own).toSorted((one, other) => one.length - other.length);
  const covered = new Set(ownTags.map((tag) => parseTag(tag)?.full));
  return [...ownTags, ...Object.keys(BUILT_IN).filter((tag) => !covered.has(parseTag(tag)?.full))];
}

/** English, for a language that is not built in. */
export function builtInTexts(language: string): Translation {
  return BUILT_IN[closestLanguage(language, Object.keys(BUILT_IN)) ?? "en"] ?? en;
}

/** The operator's texts in a language. Those for `es-419` add to those for `es`. */
export function ownTexts<Texts>(
  language: string,
  own: Record<string, Partial<Texts>>,
): Partial<Texts> {
  const wanted = parseTag(language);
  const textsOf = (isMatch: (tag: Tag) => boolean): Partial<Texts> | undefined =>
    Object.entries(own).find(([key]) => {
      const tag = parseTag(key);
      return tag !== undefined && isMatch(tag);
    })?.[1];
  const general = textsOf((tag) => !tag.hasRegion && tag.written === wanted?.written);
  const exact = textsOf((tag) => tag.canonical === wanted?.canonical);
  return { ...general, ...exact } as Partial<Texts>;
}
