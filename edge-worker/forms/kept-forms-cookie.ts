// A reload, the back button or a duplicated tab makes the browser post the original form again,
// with nothing to say that a waiting page has held it. This cookie lists the forms that were held,
// each as `ID.FINGERPRINT`, so that such a copy gets the same id.
import type { RequestContext } from "../context.ts";
import { cookiesNamed, setCookie } from "../http/cookies.ts";
import { FORM_LIFE_MS } from "../room/sent-forms.ts";
import { fingerprintOf } from "./sealed-form.ts";
import type { KeptForm } from "./submitted-form.ts";

const COOKIE_NAME = "surgegate_forms";
const FORMS_LISTED = 4;
const ENTRY = /[\w-]{36}\.[\w-]{43}/g;

function entriesOf({ request }: RequestContext): string[] {
  return (cookiesNamed(request, COOKIE_NAME)[0]?.match(ENTRY) ?? []).slice(-FORMS_LISTED);
}

function entriesExcept(context: RequestContext, id: string): string[] {
  return entriesOf(context).filter((entry) => !entry.startsWith(id));
}

function setEntries({ request }: RequestContext, entries: string[], headers: Headers): void {
  const value = entries.slice(-FORMS_LISTED).join("~");
  const seconds = entries.length === 0 ? 0 : FORM_LIFE_MS / 1000;
  setCookie(request, headers, { name: COOKIE_NAME, value, seconds });
}

/** The id of a form that a waiting page has held in this browser. */
export async function knownIdOf(
  context: RequestContext,
  form: KeptForm,
): Promise<string | undefined> {
  if (form.id !== undefined) return form.id;
  for (const entry of entriesOf(context)) {
    const [id = "", fingerprint] = entry.split(".");
    if (fingerprint === (await fingerprintOf(context, form, id))) return id;
  }
  return undefined;
}

/** Sets the cookie in an answer's headers, with this form on its list. */
export async function addFormToCookie(
  context: RequestContext,
  form: KeptForm,
  id: string,
  headers: Headers,
): Promise<void> {
  const entry = `${id}.${await fingerprintOf(context, form, id)}`;
  setEntries(context, [...entriesExcept(context, id), entry], headers);
}

/** Sets the cookie in an answer's headers, without this form. */
export function removeFormFromCookie(context: RequestContext, id: string, headers: Headers): void {
  setEntries(context, entriesExcept(context, id), headers);
}
