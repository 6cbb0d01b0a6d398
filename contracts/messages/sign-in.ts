// What the console and the admitter agree on about sign-in. The console bundles this file, so it
// does not use zod.

/**
 * A request that changes something must carry this header with the session cookie. A page of another
 * origin cannot add a header without CORS, which no service allows.
 */
export const CSRF_HEADER = "surgegate-console";

/** The query parameter with which a failed sign-in returns to the console. */
export const FAILURE_PARAMETER = "signInFailure";

/** The address carries only a code, so that a link cannot put its own words on the page. */
export const SIGN_IN_FAILURES = {
  expired: "this sign-in took too long, or was begun in another tab or browser. Try again",
  denied: "the sign-in was cancelled, or your provider refused it",
  no_role: "none of your groups has a role in Surgegate. Ask whoever runs it to add one",
  failed: "the provider's answer could not be accepted. The admitter's log has the cause",
};
export type SignInFailure = keyof typeof SIGN_IN_FAILURES;
