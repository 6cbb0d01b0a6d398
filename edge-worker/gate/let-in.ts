import { END_PASS_HEADER } from "../../contracts/tokens/pass.ts";
import { sendOnce } from "../forms/send-once.ts";
import { corsOrigin, exposeOurHeaders } from "../http/cors.ts";
import type { Visit } from "../site.ts";
import { type Pass, takePassBack } from "../tokens/passes.ts";
import { forward } from "./forward.ts";
import { makePrivate } from "./private.ts";
import { givePassUnlessEnded, renewIfDue } from "./renew.ts";

/** Forwards an admitted visitor's request, and gives, renews or ends their pass on the way back. */
export async function letIn(visit: Visit, pass: Pass, isNew: boolean): Promise<Response> {
  const { request, lifetime } = visit;
  const renewal = renewIfDue(visit, pass);
  const answer = await sendOnce(visit, () =>
    forward(request, { newPass: isNew ? pass.token : undefined }),
  );
  const response = new Response(answer.body, answer);
  const { headers } = response;
  makePrivate(headers);
  if (corsOrigin(request) !== undefined) exposeOurHeaders(headers);

  if (headers.get(END_PASS_HEADER) === "1") {
    takePassBack(visit, headers);
    lifetime.waitUntil(visit.endedPasses.end(pass, lifetime));
    return response;
  }
  const renewed = renewal && (await renewal);
  if (renewed !== undefined || isNew) givePassUnlessEnded(visit, renewed ?? pass, headers);
  return response;
}
