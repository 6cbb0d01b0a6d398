import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { RoomReport } from "../../contracts/messages/room.ts";
import { keyringOf, modeOf, roomContextOf } from "../context.ts";
import type { Env } from "../env.ts";
import { json, problem, roomUnreachable, unknownRoom } from "../http/responses.ts";
import { inviteKeysOf } from "../invites/verify.ts";
import { sendCommand } from "../room-client/stubs.ts";
import { type Caller, callerOf } from "../secrets/callers.ts";
import { EXPECTED_BODIES, parseCommand } from "./commands.ts";
import { setModeOfRemovedRooms } from "./removed-rooms.ts";

const MAX_BODY_BYTES = 8192;
/** The settings hold the page's texts in every language. The room stores them in one row. */
const MAX_SETTINGS_BYTES = 1_000_000;

export const controlRoutes = new Hono<{ Bindings: Env; Variables: { caller: Caller } }>();

controlRoutes.use(async (context, next) => {
  const caller = await callerOf(context.req.raw, context.env);
  if (caller === undefined) {
    const refusal = problem(401, "unauthorized", "send the control key as Authorization: Bearer");
    refusal.headers.set("www-authenticate", "Bearer");
    return refusal;
  }
  if (!caller.mayControl) return problem(403, "forbidden", "this needs the role operator");
  context.set("caller", caller);
  return next();
});

controlRoutes.use((context, next) => {
  const maxSize = context.req.path.endsWith("/settings") ? MAX_SETTINGS_BYTES : MAX_BODY_BYTES;
  const onError = (): Response => problem(413, "body_too_large", `send at most ${maxSize} bytes`);
  return bodyLimit({ maxSize, onError })(context, next);
});

// Whoever can change `bypass` can skip the line, and an operator's token must not allow that.
controlRoutes.use("/rooms/:room/settings", async ({ var: { caller } }, next) =>
  caller.isAdmitter ? next() : problem(403, "forbidden", "this needs the control key"),
);

controlRoutes.post("/removed-rooms", async ({ req, env }) =>
  setModeOfRemovedRooms(await req.json<unknown>().catch(() => undefined), env),
);

for (const call of ["rate", "commands", "settings"] as const) {
  controlRoutes.post(`/rooms/:room/${call}`, async ({ req, env, var: { caller } }) => {
    const room = req.param("room");
    const roomContext = roomContextOf(room, env);
    if (roomContext === undefined) return unknownRoom();
    const command = parseCommand(call, await req.json<unknown>().catch(() => undefined));
    if (command === undefined) return problem(400, "bad_request", EXPECTED_BODIES[call]);

    const report = await sendCommand(roomContext, command, env).catch(() => undefined);
    if (report === undefined) return roomUnreachable();
    // Commands that come through the admitter are logged there, with the operator's name.
    if (!caller.isAdmitter) {
      console.log(JSON.stringify({ event: "room_command", room, caller: caller.name, ...command }));
    }
    const keyFingerprints = (await keyringOf(env)?.fingerprints()) ?? [];
    const inviteKeyFingerprints = (await inviteKeysOf(env)).map(({ fingerprint }) => fingerprint);
    const mode = modeOf(env, roomContext);
    return json({ ...report, mode, keyFingerprints, inviteKeyFingerprints } satisfies RoomReport);
  });
}
