import { ECHO_ADDRESS_HEADER, ECHO_PATH } from "../../contracts/messages/forwarding.ts";
import { visitorAddress } from "../http/address.ts";
import { forward } from "./forward.ts";

/** Forwards Envoy's echo to `surgegate doctor`, with the address that Envoy should have seen. */
export async function echo(request: Request): Promise<Response> {
  const answer = await forward(new Request(new URL(ECHO_PATH, request.url), request));
  // An Envoy without the echo route asks the backend, whose pages must not skip the gate this way.
  const isEcho = answer.ok && answer.headers.get("content-type") === "application/json";
  const headers = {
    [ECHO_ADDRESS_HEADER]: visitorAddress(request),
    "content-type": "application/json",
    "cache-control": "no-store",
  };
  return new Response(isEcho ? answer.body : null, { status: answer.status, headers });
}
