// A form that a waiting page has held reaches the backend once, however many copies a browser sends.
import type { RequestContext } from "../context.ts";
import { secondsUntilResend } from "../error-page/failure.ts";
import { withTimeout } from "../room-client/clock.ts";
import type { OperationResult } from "../room/messages.ts";
import { queueStatus } from "../status/queue-status.ts";
import { formPage } from "./form-page.ts";
import { knownIdOf, removeFormFromCookie } from "./kept-forms-cookie.ts";
import { formOf } from "./submitted-form.ts";

/** If the room has not answered by then, the form is sent: that is better than losing it. */
const ROOM_TIMEOUT_MS = 5000;

function sendToRoom(
  { client, background }: RequestContext,
  kind: "claimForm" | "releaseForm",
  formId: string,
): Promise<OperationResult | undefined> {
  return withTimeout(ROOM_TIMEOUT_MS, client.send({ kind, formId }, background));
}

/**
 * Calls `send`, unless the request is a copy of a kept form that has been sent already. A form that
 * surely never reached the backend, as when Envoy sheds it, is held by a page that sends it again.
 */
export async function sendOnce(
  context: RequestContext,
  send: () => Promise<Response>,
): Promise<Response> {
  const form = await formOf(context.request);
  if (form?.outcome !== "kept") return send();
  const id = await knownIdOf(context, form);
  if (id !== undefined && (await sendToRoom(context, "claimForm", id)) === "alreadySent") {
    // With a new id, the page's button sends the form again for a visitor who means to.
    const copy = { ...form, id: crypto.randomUUID() };
    return formPage(context, copy, await queueStatus(context), { pageState: "sent" });
  }
  const answer = await send();
  const retryAfterSeconds = await secondsUntilResend(answer);
  if (retryAfterSeconds !== undefined) {
    if (id !== undefined) await sendToRoom(context, "releaseForm", id);
    const status = { ...(await queueStatus(context)), retryAfterSeconds };
    return formPage(context, form, status, { pageState: "refused" });
  }
  if (id === undefined || form.resentBy !== "script") return answer;
  // The script took the original POST out of the browser's history, so an equal form is a new one.
  const response = new Response(answer.body, answer);
  removeFormFromCookie(context, id, response.headers);
  return response;
}
