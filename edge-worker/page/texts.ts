import type { PageTexts } from "../../contracts/config/room-page.ts";
import type { RequestContext } from "../context.ts";
import { json } from "../http/responses.ts";
import { chooseLanguage } from "../languages/match.ts";
import { builtInTexts, offeredLanguages, ownTexts } from "../languages/texts.ts";
import type { PageSettings } from "../settings.ts";
import type { FetchedTexts } from "./view.ts";

export function languageOf(request: Request, page: PageSettings): string {
  const accepted = request.headers.get("accept-language");
  return chooseLanguage(accepted, offeredLanguages(page.texts)) ?? page.language;
}

export function textsIn(language: string, page: PageSettings): PageTexts {
  const builtIn = builtInTexts(language).page;
  const own = ownTexts<PageTexts>(language, page.texts);
  return { ...builtIn, title: page.title ?? builtIn.title, ...own };
}

/** For a page that needs a text that it did not embed, or whose texts have been edited. */
export async function getTexts(context: RequestContext): Promise<Response> {
  const { request, room, client, background } = context;
  await client.snapshot(background);
  const texts = textsIn(languageOf(request, room.page), room.page);
  return json({ texts, textsVersion: room.textsVersion } satisfies FetchedTexts);
}
