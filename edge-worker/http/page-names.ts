// Names that the Worker and the page's script must agree on.

/** The waiting page sets this cookie to find out whether the browser would keep a ticket. */
export const PROBE_COOKIE = "surgegate_cookies";

export const TURNSTILE_ORIGIN = "https://challenges.cloudflare.com";
export const TURNSTILE_HEADER = "Surgegate-Turnstile";
export const TURNSTILE_ACTION = "surgegate-join";

/** The fields with which the page posts a form that it has held. */
export const SEALED_FORM_FIELD = "surgegate_form";
export const NO_SCRIPT_FIELD = "surgegate_no_script";
