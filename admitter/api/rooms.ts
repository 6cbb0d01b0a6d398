import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import {
  endRequestSchema,
  noticeRequestSchema,
  overrideRequestSchema,
  roomStatusSchema,
} from "../../contracts/messages/admitter.ts";
import { answers, type Api, createApi, invalidInput, jsonBody } from "../../service/http/api.ts";
import type { Auth } from "../../service/http/auth.ts";
import { Refusal } from "../../service/http/problem.ts";
import type { RoomControls } from "../rooms/controls.ts";
import { READERS } from "./roles.ts";

const params = z.object({ room: z.string() });
const responses = answers("The room as it is now.", roomStatusSchema);

const COMMANDS = [
  { action: "pause", summary: "Stop admitting. People keep their places, and may still join" },
  { action: "resume", summary: "Admit again after a pause or an end" },
  { action: "reset", summary: "Void every ticket. Passes stay valid" },
] as const;

/**
 * Hono's own check of an optional body refuses an empty one that is labelled as JSON, and ignores a
 * message that is not labelled so. An operator in a hurry may send either.
 */
function endMessageOf(body: string): string | null {
  let json: unknown;
  try {
    json = JSON.parse(body.trim() || "{}");
  } catch {
    throw new Refusal(400, "invalid_input", 'send no body, or JSON such as {"message":"Sold out"}');
  }
  const { data, error } = endRequestSchema.safeParse(json);
  if (error !== undefined) throw invalidInput(error);
  return data.message || null;
}

export function roomsApi(controls: RoomControls, auth: Auth): Api {
  const api = createApi();
  const operatorRoute = { middleware: auth.allow("operator"), request: { params }, responses };

  api.openapi(
    createRoute({
      method: "get",
      path: "/v1/rooms/{room}",
      operationId: "getRoom",
      summary: "A room's state, its rate and the reason for it",
      middleware: auth.allow(...READERS),
      request: { params },
      responses,
    }),
    async (c) => c.json(await controls.read(c.req.valid("param").room), 200),
  );

  for (const { action, summary } of COMMANDS) {
    const path = `/v1/rooms/{room}/${action}` as const;
    const operationId = `${action}Room`;
    const route = createRoute({ ...operatorRoute, method: "post", path, operationId, summary });
    api.openapi(route, async (c) => {
      const { room } = c.req.valid("param");
      return c.json(await controls.command(room, c.var.caller.name, { action }), 200);
    });
  }

  api.openAPIRegistry.registerPath({
    method: "post",
    path: "/v1/rooms/{room}/end",
    operationId: "endRoom",
    summary: "End the room now, and show a message to everyone who waits. /resume undoes it",
    request: { params, body: { ...jsonBody(endRequestSchema), required: false } },
    responses,
  });
  api.post("/v1/rooms/:room/end", auth.allow("operator"), async (c) => {
    const command = { action: "end", message: endMessageOf(await c.req.text()) } as const;
    return c.json(await controls.command(c.req.param("room"), c.var.caller.name, command), 200);
  });

  const override = { ...operatorRoute, path: "/v1/rooms/{room}/override" } as const;
  api.openapi(
    createRoute({
      ...override,
      method: "put",
      operationId: "setOverride",
      summary: "Set the rate by hand for a while. The brake still works",
      request: { params, body: jsonBody(overrideRequestSchema) },
    }),
    async (c) => {
      const { room } = c.req.valid("param");
      const { admitPerSecond, forSeconds } = c.req.valid("json");
      const by = c.var.caller.name;
      return c.json(await controls.override(room, by, admitPerSecond, forSeconds), 200);
    },
  );
  api.openapi(
    createRoute({
      ...override,
      method: "delete",
      operationId: "endOverride",
      summary: "Give the rate back to the law",
    }),
    async (c) => {
      const { room } = c.req.valid("param");
      return c.json(await controls.endOverride(room, c.var.caller.name), 200);
    },
  );

  const notice = { ...operatorRoute, path: "/v1/rooms/{room}/notice" } as const;
  api.openapi(
    createRoute({
      ...notice,
      method: "put",
      operationId: "setNotice",
      summary: "Show a notice to everyone who waits",
      request: { params, body: jsonBody(noticeRequestSchema) },
    }),
    async (c) => {
      const { room } = c.req.valid("param");
      const command = { action: "notice", text: c.req.valid("json").text } as const;
      return c.json(await controls.command(room, c.var.caller.name, command), 200);
    },
  );
  api.openapi(
    createRoute({
      ...notice,
      method: "delete",
      operationId: "endNotice",
      summary: "Take the notice down",
    }),
    async (c) => {
      const { room } = c.req.valid("param");
      const command = { action: "notice", text: null } as const;
      return c.json(await controls.command(room, c.var.caller.name, command), 200);
    },
  );
  return api;
}
