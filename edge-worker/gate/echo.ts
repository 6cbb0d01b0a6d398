import { ECHO_ADDRESS_HEADER, ECHO_PATH } from "../../contracts/messages/forwarding.ts";
import { forward } from "./forward.ts";
import { visitorAddress } from "./forwarded-headers.ts";

/** Passes on Envoy's echo to `surgegate doctor`, with the address that it ought to hold. */
export async function echo(request: Request): Promise<Response> {
  const answer = await forward(new Request(new URL(ECHO_PATH, request.url), request));
  // An Envoy that lacks the echo asks the backend, and nothing of the site may get past the gate so.
  const isEcho = answer.ok && answer.headers.get("content-type") === "application/json";
  const headers = {
    [ECHO_ADDRESS_HEADER]: visitorAddress(request.headers),
    "content-type": "application/json",
    "cache-control": "no-store",
  };
  return new Response(isEcho ? answer.body : null, { status: answer.status, headers });
}
