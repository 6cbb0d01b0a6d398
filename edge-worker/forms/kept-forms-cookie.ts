// A reload, the back button or a duplicated tab makes the browser post the original form again,
// with nothing to say that a waiting page has held it. This cookie lists the forms that were held,
// each as `ID.FINGERPRINT`, so that such a copy gets the same id.
import { cookie, cookiesNamed } from "../http/cookies.ts";
import { FORM_LIFE_MS } from "../room/sent-forms.ts";
import type { Visit } from "../site.ts";
import { fingerprintOf } from "./sealed-form.ts";
import type { KeptForm } from "./submitted-form.ts";

const COOKIE_NAME = "surgegate_forms";
const FORMS_LISTED = 4;
const ENTRY = /[\w-]{36}\.[\w-]{43}/g;

function entriesOf({ request }: Visit): string[] {
  return (cookiesNamed(request, COOKIE_NAME)[0]?.match(ENTRY) ?? []).slice(-FORMS_LISTED);
}

function entriesBut(visit: Visit, id: string): string[] {
  return entriesOf(visit).filter((entry) => !entry.startsWith(id));
}

function cookieOf({ request }: Visit, entries: string[]): string {
  const seconds = entries.length === 0 ? 0 : FORM_LIFE_MS / 1000;
  return cookie(request, COOKIE_NAME, entries.slice(-FORMS_LISTED).join("~"), seconds);
}

/** The id of a form that a waiting page has held in this browser. */
export async function knownIdOf(visit: Visit, form: KeptForm): Promise<string | undefined> {
  if (form.id !== undefined) return form.id;
  for (const entry of entriesOf(visit)) {
    const [id = "", fingerprint] = entry.split(".");
    if (fingerprint === (await fingerprintOf(visit, form, id))) return id;
  }
  return undefined;
}

/** A `Set-Cookie` value that adds a form to the list. */
export async function cookieWithForm(visit: Visit, form: KeptForm, id: string): Promise<string> {
  const entry = `${id}.${await fingerprintOf(visit, form, id)}`;
  return cookieOf(visit, [...entriesBut(visit, id), entry]);
}

/** A `Set-Cookie` value that takes a form off the list. */
export function cookieWithoutForm(visit: Visit, id: string): string {
  return cookieOf(visit, entriesBut(visit, id));
}
