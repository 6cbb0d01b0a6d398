import type { VisitorStatus } from "../../contracts/messages/visitor.ts";
import { type PageOptions, waitingPage } from "../page/page.ts";
import type { Visit } from "../site.ts";
import { addFormToCookie, knownIdOf } from "./kept-forms-cookie.ts";
import { sealForm } from "./sealed-form.ts";
import { formPagePath, isFromSameOrigin, type SubmittedForm } from "./submitted-form.ts";

/** A browser that is answered in the middle of an upload shows an error in place of the answer. */
async function discardBody({ body }: Request): Promise<void> {
  await body?.pipeTo(new WritableStream()).catch(() => undefined);
}

/** The waiting page as the answer to a form. It holds the form, or says that it cannot. */
export async function formPage(
  visit: Visit,
  form: SubmittedForm,
  status: VisitorStatus,
  options: PageOptions = {},
): Promise<Response> {
  const { request, room } = visit;
  const backTo = isFromSameOrigin(request) ? formPagePath(request) : undefined;
  const shown = { outcome: form.outcome, backTo };
  if (form.outcome !== "kept") {
    await discardBody(request);
    return waitingPage(visit, status, { ...options, form: shown, returnTo: backTo ?? "/" });
  }
  const id = (await knownIdOf(visit, form)) ?? crypto.randomUUID();
  const sealedForm = `${room.name}:${await sealForm(visit, { ...form, id })}`;
  const response = waitingPage(visit, status, { ...options, form: shown, sealedForm });
  // The cookie must go on naming the id under which a sent form was sent.
  if (options.scene !== "sent") {
    await addFormToCookie(visit, form, id, response.headers);
  }
  return response;
}
