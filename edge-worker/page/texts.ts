import type { PageTexts } from "../../contracts/config/room-page.ts";
import { chooseLanguage } from "../languages/match.ts";
import { builtInTexts, offeredLanguages, ownTexts } from "../languages/texts.ts";
import type { PageSettings } from "../settings.ts";

export function languageOf(request: Request, page: PageSettings): string {
  const accepted = request.headers.get("accept-language");
  return chooseLanguage(accepted, offeredLanguages(page.texts)) ?? page.language;
}

export function textsIn(language: string, page: PageSettings): PageTexts {
  const builtIn = builtInTexts(language).page;
  const own = ownTexts<PageTexts>(language, page.texts);
  return { ...builtIn, title: page.title ?? builtIn.title, ...own };
}
