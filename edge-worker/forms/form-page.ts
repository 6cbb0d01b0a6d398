import type { VisitorStatus } from "../../contracts/messages/visitor.ts";
import type { RequestContext } from "../context.ts";
import { type PageOptions, waitingPage } from "../page/page.ts";
import { addFormToCookie, knownIdOf } from "./kept-forms-cookie.ts";
import { sealForm } from "./sealed-form.ts";
import { formPagePath, isFromSameOrigin, type SubmittedForm } from "./submitted-form.ts";

/** A browser that is answered in the middle of an upload shows an error in place of the answer. */
async function discardBody({ body }: Request): Promise<void> {
  await body?.pipeTo(new WritableStream()).catch(() => undefined);
}

/** The waiting page as the answer to a form. It holds the form, or says that it cannot. */
export async function formPage(
  context: RequestContext,
  form: SubmittedForm,
  status: VisitorStatus,
  options: PageOptions = {},
): Promise<Response> {
  const { request, room } = context;
  const backTo = isFromSameOrigin(request) ? formPagePath(request) : undefined;
  const shown = { outcome: form.outcome, backTo };
  if (form.outcome !== "kept") {
    await discardBody(request);
    return waitingPage(context, status, { ...options, form: shown, returnTo: backTo ?? "/" });
  }
  const id = (await knownIdOf(context, form)) ?? crypto.randomUUID();
  const sealedForm = `${room.name}:${await sealForm(context, { ...form, id })}`;
  const response = waitingPage(context, status, { ...options, form: shown, sealedForm });
  // A duplicate has a new id, which must not replace the id of the sent form in the cookie.
  if (options.pageState !== "sent") {
    await addFormToCookie(context, form, id, response.headers);
  }
  return response;
}
