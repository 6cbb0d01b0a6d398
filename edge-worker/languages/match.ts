// Matches language tags by Unicode's rules (UTS 35), in which a tag implies a script and a region:
// `zh-TW` is `zh-Hant-TW`, and `pt` is `pt-Latn-BR`.
import { match } from "@formatjs/intl-localematcher";
import QuickLRU from "quick-lru";

const MAX_RANGES = 20;
/** No real tag is longer, and the caches must not hold whatever a client sends. */
const MAX_TAG_LENGTH = 35;
const TAGS_KEPT = 1000;

export interface Tag {
  canonical: string;
  /** With its likely script and region. */
  full: string;
  /** The language and its script, such as `zh-Hant`. Tags that differ in this never match. */
  written: string;
  hasRegion: boolean;
  direction: "ltr" | "rtl";
}

const parsedTags = new QuickLRU<string, Tag | undefined>({ maxSize: TAGS_KEPT });
const regionalMatches = new QuickLRU<string, string>({ maxSize: TAGS_KEPT });

function parseUncached(text: string): Tag | undefined {
  try {
    // Some apps send a POSIX locale, such as pt_BR.
    const locale = new Intl.Locale(text.replaceAll("_", "-"));
    const full = locale.maximize();
    return {
      canonical: locale.baseName,
      full: full.baseName,
      written: `${full.language}-${full.script}`,
      hasRegion: locale.region !== undefined,
      direction: full.getTextInfo().direction ?? "ltr",
    };
  } catch {
    return undefined;
  }
}

/** `undefined` when the text is no language tag. Intl is slow, so the answers are cached. */
export function parseTag(text: string): Tag | undefined {
  if (text.length > MAX_TAG_LENGTH) return undefined;
  if (!parsedTags.has(text)) parsedTags.set(text, parseUncached(text));
  return parsedTags.get(text);
}

export function directionOf(language: string): Tag["direction"] {
  return parseTag(language)?.direction ?? "ltr";
}

/** Intl does not say which regions belong together, such as Mexico and `419`. The library does. */
function nearestRegion({ canonical }: Tag, candidates: string[]): string | undefined {
  const tags = candidates.map((candidate) => parseTag(candidate)?.canonical ?? candidate);
  const key = `${canonical} ${tags.join()}`;
  const nearest = regionalMatches.get(key) ?? match([canonical], tags, "und");
  regionalMatches.set(key, nearest);
  return candidates[Math.max(0, tags.indexOf(nearest))];
}

/** The offered tag with the same language and script, and the nearest region. The first wins a tie. */
export function closestLanguage(language: string, offered: string[]): string | undefined {
  const wanted = parseTag(language);
  if (wanted === undefined) return undefined;
  const candidates = offered.filter((tag) => parseTag(tag)?.written === wanted.written);
  if (candidates.length <= 1) return candidates[0];
  const exact = candidates.find((tag) => parseTag(tag)?.canonical === wanted.canonical);
  return exact ?? nearestRegion(wanted, candidates);
}

/** The offered language that an `Accept-Language` header likes best. */
export function chooseLanguage(header: string | null, offered: string[]): string | undefined {
  const wanted = (header ?? "")
    .split(",", MAX_RANGES)
    .map((range) => {
      const [tag = "", weight = "1"] = range.split(/;\s*q=/i);
      return { tag: tag.trim(), weight: Number(weight) };
    })
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight);
  for (const { tag } of wanted) {
    const closest = closestLanguage(tag, offered);
    if (closest !== undefined) return closest;
  }
  return undefined;
}
