import { END_PASS_HEADER } from "../../contracts/tokens/pass.ts";
import { sendOnce } from "../forms/send-once.ts";
import { corsOrigin, exposeOurHeaders } from "../http/cors.ts";
import { within } from "../relay/clock.ts";
import type { Visit } from "../site.ts";
import { givePass, type Pass, signPass, takePassBack } from "../tokens/passes.ts";
import { forward } from "./forward.ts";
import { makePrivate } from "./private.ts";

const RENEWAL_LIMIT_MS = 500;

function isDueForRenewal({ room }: Visit, { iat, exp }: Pass): boolean {
  if (room.renewUpToMs === undefined || exp >= iat + Math.floor(room.renewUpToMs / 1000)) {
    return false;
  }
  const leftMs = exp * 1000 - Date.now();
  return leftMs > 0 && leftMs < room.passTtlMs / 2;
}

async function renew(visit: Visit, { jti, iat, exp }: Pass): Promise<Pass | undefined> {
  const asked = visit.link.ask({ kind: "renew", admission: { jti, iat, exp } }, visit.lifetime);
  const answer = await within(RENEWAL_LIMIT_MS, asked);
  return typeof answer === "object" ? signPass(visit, answer) : undefined;
}

/** Forwards an admitted visitor's request, and gives, renews or ends their pass on the way back. */
export async function letIn(visit: Visit, pass: Pass, isNew: boolean): Promise<Response> {
  const { request, lifetime } = visit;
  const renewal = isDueForRenewal(visit, pass) ? renew(visit, pass) : undefined;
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
  if (renewed !== undefined || isNew) givePass(visit, renewed ?? pass, headers);
  return response;
}
