// A form that a waiting page has held reaches the backend once, however many copies a browser sends.
import { secondsUntilResend } from "../error-page/failure.ts";
import { within } from "../relay/clock.ts";
import type { Answer } from "../room/messages.ts";
import type { Visit } from "../site.ts";
import { standingOf } from "../visitor/standing.ts";
import { formPage } from "./form-page.ts";
import { knownIdOf, removeFormFromCookie } from "./kept-forms-cookie.ts";
import { formOf } from "./submitted-form.ts";

/** If the room has not answered by then, the form is sent: that is better than losing it. */
const ROOM_LIMIT_MS = 5000;

function askRoom(
  { link, lifetime }: Visit,
  kind: "claimForm" | "releaseForm",
  formId: string,
): Promise<Answer | undefined> {
  return within(ROOM_LIMIT_MS, link.ask({ kind, formId }, lifetime));
}

/**
 * Calls `send`, unless the request is a copy of a held form that has been sent already. A form that
 * surely never reached the backend, as when Envoy sheds it, is held by a page that sends it again.
 */
export async function sendOnce(visit: Visit, send: () => Promise<Response>): Promise<Response> {
  const form = await formOf(visit.request);
  if (form?.outcome !== "kept") return send();
  const id = await knownIdOf(visit, form);
  if (id !== undefined && (await askRoom(visit, "claimForm", id)) === "alreadySent") {
    // With a new id, the page's button sends the form again for a visitor who means to.
    const copy = { ...form, id: crypto.randomUUID() };
    return formPage(visit, copy, await standingOf(visit, undefined), { scene: "sent" });
  }
  const answer = await send();
  const retryAfterSeconds = await secondsUntilResend(answer);
  if (retryAfterSeconds !== undefined) {
    if (id !== undefined) await askRoom(visit, "releaseForm", id);
    const status = { ...(await standingOf(visit, undefined)), retryAfterSeconds };
    return formPage(visit, form, status, { scene: "refused" });
  }
  if (id === undefined || form.resentBy !== "script") return answer;
  // The script took the original POST out of the browser's history, so an equal form is a new one.
  const response = new Response(answer.body, answer);
  removeFormFromCookie(visit, id, response.headers);
  return response;
}
