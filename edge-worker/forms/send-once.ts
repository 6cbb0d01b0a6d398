// A form that a waiting page has held reaches the backend once, however many copies a browser sends.
import { within } from "../relay/clock.ts";
import type { Answer } from "../room/messages.ts";
import type { Visit } from "../site.ts";
import { standingOf } from "../visitor/standing.ts";
import { formPage } from "./form-page.ts";
import { cookieWithoutForm, knownIdOf } from "./kept-forms-cookie.ts";
import { formOf } from "./submitted-form.ts";

/** If the room has not answered by then, the form is sent: that is better than losing it. */
const ROOM_LIMIT_MS = 5000;

/** Requests whose form turned out not to reach the backend, and is held by a page again. */
const keptAgain = new WeakSet<Request>();

function askRoom(
  { link, lifetime }: Visit,
  kind: "claimForm" | "releaseForm",
  formId: string,
): Promise<Answer | undefined> {
  return within(ROOM_LIMIT_MS, link.ask({ kind, formId }, lifetime));
}

/** Calls `send`, unless the request is a copy of a held form that has been sent already. */
export async function sendOnce(visit: Visit, send: () => Promise<Response>): Promise<Response> {
  const form = await formOf(visit.request);
  if (form?.outcome !== "kept") return send();
  const id = await knownIdOf(visit, form);
  if (id === undefined) return send();
  if ((await askRoom(visit, "claimForm", id)) === "alreadySent") {
    // With a new id, the page's button sends the form again for a visitor who means to.
    const copy = { ...form, id: crypto.randomUUID() };
    return formPage(visit, copy, await standingOf(visit, undefined), { scene: "sent" });
  }
  const answer = await send();
  if (form.resentBy !== "script" || keptAgain.has(visit.request)) return answer;
  // The script took the original POST out of the browser's history, so an equal form is a new one.
  const response = new Response(answer.body, answer);
  response.headers.append("set-cookie", cookieWithoutForm(visit, id));
  return response;
}

/**
 * The answer to a form that was forwarded inside `sendOnce` and surely never reached the backend,
 * as when Envoy sheds it. The page sends the form again after `retryAfterSeconds`, or says that it
 * cannot. Resolves to `undefined` if the request is not a form from a browser.
 */
export async function keepRefusedForm(
  visit: Visit,
  retryAfterSeconds: number,
): Promise<Response | undefined> {
  const form = await formOf(visit.request);
  if (form === undefined) return undefined;
  const id = form.outcome === "kept" ? await knownIdOf(visit, form) : undefined;
  if (id !== undefined) await askRoom(visit, "releaseForm", id);
  keptAgain.add(visit.request);
  const status = { ...(await standingOf(visit, undefined)), retryAfterSeconds };
  return formPage(visit, form, status, { scene: "refused" });
}
