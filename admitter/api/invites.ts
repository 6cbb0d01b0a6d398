import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { inviteTarget } from "../../contracts/config/invites.ts";
import { SurgegateError } from "../../contracts/errors.ts";
import {
  type InviteRequest,
  inviteRequestSchema,
  type Invites,
  invitesSchema,
} from "../../contracts/messages/invites.ts";
import { inviteLink, mintInvite, parseInviteKeys } from "../../contracts/tokens/invite.ts";
import { formatDuration, pluralize } from "../../contracts/wording/figures.ts";
import { answers, type Api, createApi, jsonBody } from "../../service/http/api.ts";
import { Refusal } from "../../service/http/problem.ts";
import type { ServiceContext } from "../../service/service.ts";
import type { ActionLog } from "../store/action-log.ts";

const REFUSALS: Record<string, [status: number, field: string]> = {
  unknown_room: [404, "room"],
  unknown_lane: [400, "lane"],
  bad_url: [400, "url"],
  bad_account: [400, "accounts"],
};

async function mintInvites(
  { loaded, secrets }: ServiceContext,
  room: string,
  { accounts, lane, url, validForSeconds }: InviteRequest,
): Promise<Invites> {
  const page = inviteTarget(loaded().config, { room, lane, url });
  const keysText = secrets.optional("SURGEGATE_INVITE_KEYS");
  if (keysText === undefined) {
    throw new SurgegateError("bad_secret", "give the admitter the Worker's SURGEGATE_INVITE_KEYS");
  }
  const keys = parseInviteKeys(keysText);
  const expiresAtMs = Date.now() + validForSeconds * 1000;
  const minting = [...new Set(accounts)].map(async (account) => {
    const invite = await mintInvite(keys, { room, account, lane, expiresAtMs });
    return { account, link: inviteLink(page, invite) };
  });
  return { expiresAt: new Date(expiresAtMs).toISOString(), invites: await Promise.all(minting) };
}

export function invitesApi(context: ServiceContext, actions: ActionLog): Api {
  const route = createRoute({
    method: "post",
    path: "/v1/rooms/{room}/invites",
    operationId: "mintInvites",
    summary: "Mint one invite link for each account",
    middleware: context.auth.allow("operator"),
    request: { params: z.object({ room: z.string() }), body: jsonBody(inviteRequestSchema) },
    responses: answers("The links. Surgegate keeps no copy.", invitesSchema),
  });
  return createApi().openapi(route, async (c) => {
    const { room } = c.req.valid("param");
    const request = c.req.valid("json");
    const minted = await mintInvites(context, room, request).catch((error: unknown) => {
      if (!(error instanceof SurgegateError)) throw error;
      const [status, field] = REFUSALS[error.code] ?? [409];
      throw new Refusal(status, error.code, error.message, field);
    });
    // A link is a credential and an account may be a person's address, so neither is logged.
    const lane = request.lane === undefined ? "" : ` for the lane ${request.lane}`;
    const validFor = formatDuration(request.validForSeconds);
    const detail = `${pluralize(minted.invites.length, "link")}${lane}, valid for ${validFor}`;
    await actions.record({ by: c.var.caller.name, action: "invite", room, detail, problem: null });
    return c.json(minted, 200, { "cache-control": "no-store" });
  });
}
