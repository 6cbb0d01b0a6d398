// Passes an operator's actions on a campaign to the sidecar or the ledger, so that the console needs
// only the admitter's origin. The call carries the operator's own credential and never the control
// key, which can move no money. The service that acts reports the action to the log.
import { createRoute, type RouteConfig } from "@hono/zod-openapi";
import type { Context } from "hono";
import { z } from "zod";
import { messageOf } from "../../contracts/errors.ts";
import type { Action } from "../../contracts/messages/actions.ts";
import {
  campaignStatusSchema,
  releaseRequestSchema,
  releaseResultSchema,
} from "../../contracts/messages/campaign.ts";
import { answers, type Api, createApi, jsonBody } from "../../service/http/api.ts";
import type { ServiceEnv } from "../../service/http/auth.ts";
import { joinUrl, USER_AGENT } from "../../service/http/outgoing.ts";
import { Refusal } from "../../service/http/problem.ts";
import type { ServiceContext } from "../../service/service.ts";
import type { ActionLog } from "../store/action-log.ts";

const TIMEOUT_MS = 10_000;

interface CampaignCall {
  action: Action["action"];
  service: "sidecar" | "ledger";
  /** The last segment of the path, which is the same here and at the service. */
  segment: string;
  operationId: string;
  summary: string;
  body?: z.ZodType;
  answer: z.ZodType;
}

const CALLS: CampaignCall[] = [
  {
    action: "pauseCampaign",
    service: "sidecar",
    segment: "pause",
    operationId: "pauseCampaign",
    summary: "Grant no rewards to new purchases",
    answer: campaignStatusSchema,
  },
  {
    action: "resumeCampaign",
    service: "sidecar",
    segment: "resume",
    operationId: "resumeCampaign",
    summary: "End a campaign's pause",
    answer: campaignStatusSchema,
  },
  {
    action: "release",
    service: "ledger",
    segment: "releases",
    operationId: "releaseStranded",
    summary: "Give stranded money back to the budget",
    body: releaseRequestSchema,
    answer: releaseResultSchema,
  },
];

export function campaignsApi({ auth, loaded }: ServiceContext, actions: ActionLog): Api {
  function urlOf({ service, segment }: CampaignCall, campaign: string): string {
    const { config } = loaded();
    if (!Object.hasOwn(config.campaigns, campaign)) {
      throw new Refusal(404, "unknown_campaign", "the config has no campaign of that name", "id");
    }
    const url = config[service]?.url;
    if (url !== undefined) return joinUrl(url, `/v1/campaigns/${campaign}/${segment}`);
    throw new Refusal(404, "no_address", `the config does not set ${service}.url`);
  }

  async function forward(call: CampaignCall, c: Context<ServiceEnv>): Promise<Response> {
    const { action, service } = call;
    const campaign = c.req.param("id") ?? "";
    const request: RequestInit = {
      method: "POST",
      headers: {
        authorization: c.var.authorization,
        "content-type": "application/json",
        "user-agent": USER_AGENT,
      },
      body: call.body && JSON.stringify(await c.req.json()),
      redirect: "error",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    };
    const answer = await fetch(urlOf(call, campaign), request).catch(async (error: Error) => {
      const problem = `the ${service} did not answer (${messageOf(error.cause ?? error)})`;
      await actions.record({ by: c.var.caller.name, action, campaign, detail: null, problem });
      const advice = "so this may or may not have been done. It is safe to try again";
      throw new Refusal(502, "service_unreachable", `${problem}, ${advice}`);
    });
    const text = await answer.text();
    // The console signs out on a 401, which would be wrong here: the admitter accepted this caller.
    if (answer.status === 401) {
      const detail = `the ${service} does not know you: give it the admitter's secrets`;
      throw new Refusal(502, "service_refused_token", detail);
    }
    const headers = { "content-type": answer.ok ? "application/json" : "application/problem+json" };
    return new Response(text, { status: answer.status, headers });
  }

  const api = createApi();
  for (const call of CALLS) {
    const route: RouteConfig = createRoute({
      method: "post",
      path: `/v1/campaigns/{id}/${call.segment}`,
      operationId: call.operationId,
      summary: call.summary,
      middleware: auth.allow("operator"),
      request: { params: z.object({ id: z.string() }), body: call.body && jsonBody(call.body) },
      responses: answers(`The ${call.service}'s answer.`, call.answer),
    });
    api.openapi(route, (c) => forward(call, c));
  }
  return api;
}
