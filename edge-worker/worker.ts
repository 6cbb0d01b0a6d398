import { Hono } from "hono";
import { messageOf } from "../contracts/errors.ts";
import { ECHO_PATH } from "../contracts/messages/forwarding.ts";
import { REDIRECT_HEADER } from "../contracts/tokens/pass.ts";
import { controlRoutes } from "./control/routes.ts";
import type { Env } from "./env.ts";
import { withErrorPage } from "./error-page/error-page.ts";
import { mayBeResentForm, unsealRequest } from "./forms/resent-form.ts";
import { echo } from "./gate/echo.ts";
import { gate } from "./gate/gate.ts";
import { withReadableRedirect } from "./gate/readable-redirect.ts";
import { problem } from "./http/answers.ts";
import { targetOf } from "./http/target.ts";
import { visitorRoutes } from "./visitor/routes.ts";

export { HubObject } from "./live/hub-object.ts";
export { ShardObject } from "./relay/shard-object.ts";
export { RoomObject } from "./room/room-object.ts";

const ownRoutes = new Hono<{ Bindings: Env }>()
  .route("/.surgegate/rooms", visitorRoutes)
  .route("/.surgegate/control", controlRoutes)
  .get(ECHO_PATH, ({ req }) => echo(req.raw))
  .notFound(() => problem(404, "not_found", "Surgegate has no such endpoint"))
  .onError((error) => {
    console.error(JSON.stringify({ event: "request_failed", error: messageOf(error) }));
    return problem(500, "internal", "Surgegate failed; the Worker's log has the cause");
  });

async function gateForm(request: Request, env: Env, context: ExecutionContext): Promise<Response> {
  const original = await unsealRequest(request, env, context);
  return original instanceof Response ? original : gate(original, env, context);
}

function answer(
  request: Request,
  env: Env,
  context: ExecutionContext,
): Promise<Response> | Response {
  const isOurs = targetOf(request).path.startsWith("/.surgegate/");
  if (isOurs) return ownRoutes.fetch(request, env, context);
  return mayBeResentForm(request) ? gateForm(request, env, context) : gate(request, env, context);
}

export default {
  async fetch(request, env, context) {
    const response = await withErrorPage(request, await answer(request, env, context));
    const followsByHand = request.headers.get(REDIRECT_HEADER) === "manual";
    return followsByHand ? withReadableRedirect(response) : response;
  },
} satisfies ExportedHandler<Env>;
