// Tells errors of the Worker, Envoy and Cloudflare apart from the app's own, which are left as they
// are.
import { BACKEND_ERRORS, REFUSAL_HEADER } from "../../contracts/messages/forwarding.ts";
import type { Failure } from "./markup.ts";

const NO_ANSWER: Failure = { cause: "unavailable", mayHaveArrived: true };

/** Envoy's default error texts, which it sends if its config lacks our local replies. */
const ENVOY_TEXT =
  /^(?:upstream connect error|no healthy upstream|(?:upstream request|stream) timeout)/;
const LONGEST_ENVOY_TEXT = 1024;

/** What a status and a value of `Surgegate-Refusal` mean to a visitor. */
export function failureOfCode(status: number, code: string): Failure {
  if (code === BACKEND_ERRORS.failed || code === "origin_unreachable") return NO_ANSWER;
  if (code === "pass_required") return { cause: "passRefused", mayHaveArrived: false };
  if (status === 429) return { cause: "busy", mayHaveArrived: false };
  return { cause: status >= 500 ? "unavailable" : "invalid", mayHaveArrived: false };
}

async function isEnvoyText(response: Response): Promise<boolean> {
  const { headers } = response;
  // Envoy adds this header to every answer that came from a backend.
  if (headers.has("x-envoy-upstream-service-time")) return false;
  const isShort = Number(headers.get("content-length") ?? Infinity) <= LONGEST_ENVOY_TEXT;
  if (!isShort || headers.get("content-type") !== "text/plain") return false;
  return ENVOY_TEXT.test(await response.clone().text());
}

/** `undefined` for any answer of the app's, and for the waiting page. */
export async function failureOf(response: Response): Promise<Failure | undefined> {
  const { status } = response;
  if (status < 400) return undefined;
  const code = response.headers.get(REFUSAL_HEADER);
  // The gate sends this code only to requests that should get JSON and not the waiting page.
  if (code === "waiting_room") return undefined;
  if (code !== null) return failureOfCode(status, code);
  // On Cloudflare, a fetch that cannot reach the origin does not throw. It gives one of these.
  if ((status >= 520 && status <= 526) || status === 530) return NO_ANSWER;
  return status >= 500 && (await isEnvoyText(response)) ? NO_ANSWER : undefined;
}

/** The seconds that an answer's `Retry-After` names, or 0. */
export function retryAfterSecondsOf({ headers }: Response): number {
  return Number(headers.get("retry-after")) || 0;
}

/**
 * How long to wait before sending a form again, given the answer that it got. `undefined` unless
 * the form surely never reached the backend, and another try may succeed.
 */
export async function secondsUntilResend(response: Response): Promise<number | undefined> {
  const failure = await failureOf(response);
  if (!failure || failure.mayHaveArrived || failure.cause === "invalid") return undefined;
  // Shedding passes within seconds. A backend that is down or a wrong key takes longer to mend.
  return Math.max(failure.cause === "busy" ? 2 : 8, retryAfterSecondsOf(response));
}
