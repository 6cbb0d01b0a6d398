import { ar } from "./ar.ts";
import { de } from "./de.ts";
import { en } from "./en.ts";
import { es } from "./es.ts";
import { fr } from "./fr.ts";
import { hi } from "./hi.ts";
import { id } from "./id.ts";
import { it } from "./it.ts";
import { ja } from "./ja.ts";
import { ko } from "./ko.ts";
import { pt } from "./pt.ts";
import { th } from "./th.ts";
import { vi } from "./vi.ts";
import { zhHans } from "./zh-hans.ts";
import { zhHant } from "./zh-hant.ts";
import type { Translation } from "./translation.ts";

/** The built-in languages, by tag. The texts were written by a language model. */
export const BUILT_IN: Record<string, Translation> = {
  en,
  ja,
  vi,
  ko,
  "zh-Hans": zhHans,
  "zh-Hant": zhHant,
  th,
  id,
  hi,
  es,
  pt,
  fr,
  de,
  it,
  ar,
};
