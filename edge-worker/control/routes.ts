import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { RoomReport } from "../../contracts/messages/room.ts";
import { keyringOf, modeOf, roomContextOf } from "../context.ts";
import type { Env } from "../env.ts";
import { json, problem, roomUnreachable, unknownRoom } from "../http/responses.ts";
import { sendCommand } from "../room-client/stubs.ts";
import { type Caller, callerOf } from "../secrets/callers.ts";
import { expectedBody, parseCommand } from "./commands.ts";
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
    const roomContext = roomContextOf(room, env);
    if (roomContext === undefined) return unknownRoom();
    const command = parseCommand(call, await req.json<unknown>().catch(() => undefined));
    if (command === undefined) return problem(400, "bad_request", expectedBody(call));

    const result = await sendCommand(room, command, env).catch(() => undefined);
    if (result === undefined) return roomUnreachable();
    roomContext.client.updateSnapshot(result.snapshot);
    // Commands that come through the admitter are logged there, with the operator's name.
    if (!caller.isAdmitter) {
      console.log(JSON.stringify({ event: "room_command", room, caller: caller.name, ...command }));
    }
    const keyFingerprints = (await keyringOf(env)?.fingerprints()) ?? [];
    const mode = modeOf(env, roomContext);
    return json({ ...result.report, mode, keyFingerprints } satisfies RoomReport);
  });
}
