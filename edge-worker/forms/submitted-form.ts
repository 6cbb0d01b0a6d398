// Reads the form that a browser submitted, and decides whether it may be sent again later.
import { acceptsHtml, targetOf, visitorOrigin } from "../http/request.ts";

export const MAX_FORM_BYTES = 512 * 1024;
const FORM_TYPE = /^(?:application\/x-www-form-urlencoded|multipart\/form-data|text\/plain)\b/i;

/** The headers that are put back when the form is sent again. Null is a header that was absent. */
type FormHeaders = Record<"content-type" | "origin" | "referer", string | null>;

/** A form that the waiting page can hold and send later, byte for byte. */
export interface KeptForm {
  outcome: "kept";
  body: Uint8Array;
  headers: FormHeaders;
  /** The room lets each id reach the backend once. A form has none until a page has held it. */
  id?: string;
  /** How the waiting page sent the form, if this request came from that page. */
  resentBy?: "script" | "button";
}

export type SubmittedForm = KeptForm | { outcome: "fileOrTooLarge" | "notKept" };

/** A body can be read only once, so the result is remembered for the rest of the request. */
const forms = new WeakMap<Request, SubmittedForm>();

export function isBrowserForm(request: Request): boolean {
  if (request.method !== "POST" || !acceptsHtml(request)) return false;
  return FORM_TYPE.test(request.headers.get("content-type") ?? "");
}

/**
 * Whether the browser says that a page of this very origin made the request. The waiting page is
 * such a page, so whatever it sends would pass the app's CSRF checks of origin and of cookies.
 */
export function isFromSameOrigin(request: Request): boolean {
  const origin = request.headers.get("origin");
  const site = request.headers.get("sec-fetch-site");
  // Browsers send Sec-Fetch-Site only over https and to loopback.
  if (site === null) return origin === visitorOrigin(request);
  // A page whose referrer policy is no-referrer sends "null" even to its own origin.
  const isHidden = origin === null || origin === "null";
  return (
    site === "same-origin" && (isHidden || URL.parse(origin)?.host === targetOf(request).authority)
  );
}

/** A copy of the body, if its declared length is within `maxBytes`. Browsers always declare it. */
export async function copyOfBody(
  request: Request,
  maxBytes: number,
): Promise<Uint8Array | undefined> {
  const length = Number(request.headers.get("content-length") ?? Infinity);
  return length <= maxBytes ? request.clone().bytes() : undefined;
}

/** A file field that was left empty is sent as a file with no name, and does not count. */
async function hasFile(body: Uint8Array, contentType: string): Promise<boolean> {
  if (!/^multipart/i.test(contentType)) return false;
  const fields = await new Response(body, { headers: { "content-type": contentType } }).formData();
  return [...fields.values()].some((value) => typeof value !== "string" && value.name !== "");
}

async function readForm(request: Request): Promise<SubmittedForm> {
  if (!isFromSameOrigin(request)) return { outcome: "notKept" };
  const contentType = request.headers.get("content-type") ?? "";
  try {
    const body = await copyOfBody(request, MAX_FORM_BYTES);
    if (body === undefined || (await hasFile(body, contentType))) {
      return { outcome: "fileOrTooLarge" };
    }
    const origin = request.headers.get("origin");
    const referer = request.headers.get("referer");
    return { outcome: "kept", body, headers: { "content-type": contentType, origin, referer } };
  } catch {
    // The upload was cut off, or is not the multipart body that it claims to be.
    return { outcome: "notKept" };
  }
}

/**
 * The form in a request, or `undefined` if the request is not a form from a browser.
 * The first call must come before the request is forwarded, which uses up its body.
 */
export async function formOf(request: Request): Promise<SubmittedForm | undefined> {
  if (!isBrowserForm(request)) return undefined;
  const form = forms.get(request) ?? (await readForm(request));
  forms.set(request, form);
  return form;
}

/** The request that first carried a form, with the cookies that the browser has now. */
export function restoreRequest(request: Request, form: KeptForm): Request {
  const headers = new Headers(request.headers);
  headers.set("content-length", String(form.body.length));
  for (const [name, value] of Object.entries(form.headers)) {
    if (value === null) headers.delete(name);
    else headers.set(name, value);
  }
  const restored = new Request(request, { method: "POST", headers, body: form.body });
  forms.set(restored, form);
  return restored;
}

/** The path of the page that held the form, if the browser named it and it is on this site. */
export function formPagePath(request: Request): string | undefined {
  const referer = URL.parse(request.headers.get("referer") ?? "");
  const isOurs = referer?.host === targetOf(request).authority;
  return isOurs ? referer.pathname + referer.search : undefined;
}
