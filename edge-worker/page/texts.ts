import type { PageTexts } from "../../contracts/config/room-page.ts";
import { BUILT_IN } from "../languages/built-in-texts.ts";
import { en } from "../languages/en.ts";
import type { PageSettings } from "../settings.ts";

export function languagesOf(page: PageSettings): string[] {
  return [...Object.keys(page.texts), ...BUILT_IN.keys()];
}

export function textsIn(language: string, page: PageSettings): PageTexts {
  const builtIn = (BUILT_IN.get(language.replace(/-.*/, "")) ?? en).page;
  return { ...builtIn, title: page.title ?? builtIn.title, ...page.texts[language] };
}
