import { settings } from "../built-in.ts";
import { acceptsHtml, targetOf, visitorOrigin } from "../http/request.ts";
import { chooseLanguage } from "../languages/match.ts";
import { failureOf, retryAfterSecondsOf } from "./failure.ts";
import { errorPageHtml } from "./markup.ts";
import { errorLanguages, errorTextsIn } from "./texts.ts";

const { errorTexts } = settings.edge;
const { offered, fallback } = errorLanguages(errorTexts, settings.rooms[0]?.page.language);

/**
 * Gives a browser a page in place of an error that is not the app's own. The status and the headers
 * stay, since they may carry a new pass.
 */
export async function withErrorPage(request: Request, response: Response): Promise<Response> {
  const failure = acceptsHtml(request) && (await failureOf(response));
  if (!failure) return response;

  const language = chooseLanguage(request.headers.get("accept-language"), offered) ?? fallback;
  const html = errorPageHtml({
    ...failure,
    language,
    texts: errorTextsIn(language, errorTexts),
    isForm: request.method !== "GET" && request.method !== "HEAD",
    retryAfterSeconds: retryAfterSecondsOf(response),
    url: visitorOrigin(request) + targetOf(request).path,
  });
  const headers = new Headers(response.headers);
  headers.delete("content-encoding");
  headers.delete("content-length");
  headers.set("content-type", "text/html; charset=utf-8");
  headers.set("content-language", language);
  headers.set("cache-control", "no-store");
  return new Response(html, { status: response.status, headers });
}
