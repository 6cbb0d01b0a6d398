// The waiting page posts a sealed form to the form's own URL, as text/plain. Here that request is
// turned back into the original one, before the gate or the backend sees it.
import { contextOrRefusal, type Incoming } from "../context.ts";
import { NO_SCRIPT_FIELD, SEALED_FORM_FIELD } from "../http/page-names.ts";
import { queueStatus } from "../status/queue-status.ts";
import { formPage } from "./form-page.ts";
import { openForm } from "./sealed-form.ts";
import { copyOfBody, isBrowserForm, isFromSameOrigin, restoreRequest } from "./submitted-form.ts";

/** Room for the largest form that is kept and its headers, in base64. */
const MAX_SEALED_BYTES = 1024 * 1024;
const SEALED_FORM = new RegExp(`^${SEALED_FORM_FIELD}=([^:\\s]+):(\\S+)\\s+(${NO_SCRIPT_FIELD})?`);

export function mayBeResentForm(request: Request): boolean {
  return isBrowserForm(request) && /^text\/plain/i.test(request.headers.get("content-type") ?? "");
}

/** The original request, the request itself if it holds no sealed form, or a page that refuses it. */
export async function unsealRequest(incoming: Incoming): Promise<Request | Response> {
  const { request } = incoming;
  const text = new TextDecoder().decode(await copyOfBody(request, MAX_SEALED_BYTES));
  const [, roomName, sealed = "", noScript] = SEALED_FORM.exec(text) ?? [];
  if (roomName === undefined) return request;
  const context = contextOrRefusal(roomName, incoming);
  if (context instanceof Response) return context;

  // Anyone can get a form sealed. Another site must not be able to post it from a victim's browser.
  const form = isFromSameOrigin(request) ? await openForm(context, sealed) : undefined;
  if (form === undefined) {
    return formPage(context, { outcome: "notKept" }, await queueStatus(context));
  }
  return restoreRequest(request, { ...form, resentBy: noScript ? "button" : "script" });
}
