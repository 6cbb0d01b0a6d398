import { END_PASS_HEADER } from "../../contracts/tokens/pass.ts";
import type { RequestContext } from "../context.ts";
import { sendOnce } from "../forms/send-once.ts";
import { isBrowserForm } from "../forms/submitted-form.ts";
import { makePrivate } from "../http/cache-control.ts";
import { corsOrigin, exposeOurHeaders } from "../http/cors.ts";
import { forward } from "../origin/forward.ts";
import { clearPass, type Pass } from "../tokens/passes.ts";
import { attachPassUnlessEnded, renewIfDue } from "./renew.ts";

/**
 * An `existing` pass came with the request, and a `new` one must be given to the visitor. A
 * crawler's is `originOnly`, because search engines' tools show people what they fetched.
 */
type PassKind = "existing" | "new" | "originOnly";

/** Forwards an admitted visitor's request, and gives, renews or ends their pass on the way back. */
export async function forwardWithPass(
  context: RequestContext,
  pass: Pass,
  kind: PassKind,
): Promise<Response> {
  const { request, keyring, background } = context;
  const arrivedAtMs = Date.now();
  const newPass = kind === "existing" ? undefined : pass.token;
  const workerProof = keyring.workerProof ?? (await keyring.makeWorkerProof());
  const send = (): Promise<Response> => forward(request, { newPass, workerProof });
  const answer = await (isBrowserForm(request) ? sendOnce(context, send) : send());
  const response = new Response(answer.body, answer);
  const { headers } = response;
  makePrivate(headers);
  if (corsOrigin(request) !== undefined) exposeOurHeaders(headers);

  if (headers.get(END_PASS_HEADER) === "1") {
    clearPass(context, headers);
    background.waitUntil(context.endedPasses.end(pass, background));
    return response;
  }
  const renewal = kind === "originOnly" ? undefined : renewIfDue(context, pass, arrivedAtMs);
  const renewed = renewal && (await renewal);
  if (renewed !== undefined || kind === "new") {
    attachPassUnlessEnded(context, renewed ?? pass, headers);
  }
  return response;
}
