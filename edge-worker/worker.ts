import { Hono } from "hono";
import { ECHO_PATH } from "../contracts/messages/forwarding.ts";
import { REDIRECT_HEADER } from "../contracts/tokens/pass.ts";
import type { Incoming } from "./context.ts";
import { controlRoutes } from "./control/routes.ts";
import type { Env } from "./env.ts";
import { withErrorPage } from "./error-page/error-page.ts";
import { mayBeResentForm, unsealRequest } from "./forms/resent-form.ts";
import { gate } from "./gate/gate.ts";
import { inviteLinkOf, openInviteLink } from "./gate/invite-link.ts";
import { withReadableRedirect } from "./http/readable-redirect.ts";
import { targetOf } from "./http/request.ts";
import { internalError, problem } from "./http/responses.ts";
import { echo } from "./origin/echo.ts";
import { selfHostedEntry, statsEntry } from "./self-hosted/entry.ts";
import { answerVisitorCall, otherMethodRoutes } from "./visitor-api/routes.ts";

export { HubObject } from "./live/hub-object.ts";
export { ShardObject } from "./room-client/shard-object.ts";
export { RoomObject } from "./room/room-object.ts";

const ownRoutes = new Hono<{ Bindings: Env }>()
  .route("/.surgegate/rooms", otherMethodRoutes)
  .route("/.surgegate/control", controlRoutes)
  .get(ECHO_PATH, ({ req }) => echo(req.raw))
  .notFound(() => problem(404, "not_found", "Surgegate has no such endpoint"))
  .onError(internalError);

async function gateResentForm(incoming: Incoming): Promise<Response> {
  const request = await unsealRequest(incoming);
  return request instanceof Response ? request : gate({ ...incoming, request });
}

function handle(request: Request, env: Env, ctx: ExecutionContext): Promise<Response> | Response {
  const incoming = { request, env, background: ctx };
  const inviteLink = inviteLinkOf(request);
  if (inviteLink !== undefined) return openInviteLink(incoming, inviteLink);
  if (targetOf(request).path.startsWith("/.surgegate/")) {
    return answerVisitorCall(incoming) ?? ownRoutes.fetch(request, env, ctx);
  }
  return mayBeResentForm(request) ? gateResentForm(incoming) : gate(incoming);
}

const worker = {
  async fetch(request, env, ctx) {
    const response = await handle(request, env, ctx);
    if (response.status < 300) return response;
    if (response.status >= 400) return withErrorPage(request, response);
    const followsRedirectsItself = request.headers.get(REDIRECT_HEADER) === "manual";
    return followsRedirectsItself ? withReadableRedirect(response) : response;
  },
} satisfies ExportedHandler<Env>;

export default worker;

// `surgegate serve edge` binds its sockets to these two. Cloudflare calls neither.
export const selfHosted = selfHostedEntry(worker);
export const selfHostedStats = statsEntry;
