import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { RoomReport } from "../../contracts/messages/room.ts";
import type { Env } from "../env.ts";
import { json, problem, roomUnreachable, unknownRoom } from "../http/answers.ts";
import { logged, stubOf } from "../relay/stubs.ts";
import { doorOf, keyringOf, modeOf } from "../site.ts";
import { type Caller, callerOf } from "./callers.ts";
import { expectedBody, orderOf } from "./orders.ts";
import { setModeOfRemovedRooms } from "./removed-rooms.ts";

const MAX_BODY_BYTES = 8192;

export const controlRoutes = new Hono<{ Bindings: Env; Variables: { caller: Caller } }>();

controlRoutes.use(async (context, next) => {
  const caller = callerOf(context.req.raw, context.env);
  if (caller === undefined) {
    const refusal = problem(401, "unauthorized", "send the control key as Authorization: Bearer");
    refusal.headers.set("www-authenticate", "Bearer");
    return refusal;
  }
  if (!caller.mayControl) return problem(403, "forbidden", "this needs the role operator");
  context.set("caller", caller);
  return next();
});

controlRoutes.use(
  bodyLimit({
    maxSize: MAX_BODY_BYTES,
    onError: () => problem(413, "body_too_large", `send at most ${MAX_BODY_BYTES} bytes`),
  }),
);

controlRoutes.post("/removed-rooms", async ({ req, env }) =>
  setModeOfRemovedRooms(await req.json<unknown>().catch(() => undefined), env),
);

for (const call of ["rate", "commands"]) {
  controlRoutes.post(`/rooms/:room/${call}`, async ({ req, env, var: { caller } }) => {
    const room = req.param("room");
    const door = doorOf(room, env);
    if (door === undefined) return unknownRoom();
    const order = orderOf(call, await req.json<unknown>().catch(() => undefined));
    if (order === undefined) return problem(400, "bad_request", expectedBody(call));

    const account = await logged(room, stubOf(env.ROOMS, room).obey(order)).catch(() => undefined);
    if (account === undefined) return roomUnreachable();
    door.link.learn(account.snapshot);
    // The admitter logs the operators who act through it.
    if (!caller.isAdmitter) {
      console.log(JSON.stringify({ event: "room_order", room, caller: caller.name, ...order }));
    }
    const keyFingerprints = (await keyringOf(env)?.fingerprints()) ?? [];
    const mode = modeOf(env, door);
    return json({ ...account.report, mode, keyFingerprints } satisfies RoomReport);
  });
}
