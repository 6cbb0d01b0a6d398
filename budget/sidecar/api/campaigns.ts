// The routes that operators and the admitter call.
import { createRoute } from "@hono/zod-openapi";
import { campaignStatusSchema } from "../../../contracts/messages/campaign.ts";
import type { ActionReporter } from "../../../service/action-reporter.ts";
import { answers, type Api, createApi } from "../../../service/http/api.ts";
import { API_ROLES } from "../../../contracts/tokens/api-tokens.ts";
import type { ServiceContext } from "../../../service/service.ts";
import { campaignStatus } from "../campaign-status.ts";
import type { Campaigns } from "../campaigns.ts";
import { campaignNamed, unavailable, unconfirmed } from "./requests.ts";
import { campaignParams } from "./schemas.ts";

const statusAnswer = campaignStatusSchema
  .extend({
    shadow: campaignStatusSchema.optional().describe("In shadow mode, what would have been spent."),
  })
  .meta({ id: "CampaignStatusWithShadow" });

export function campaignsApi(
  campaigns: Campaigns,
  { auth, log }: ServiceContext,
  actions: ActionReporter,
  nowMs: () => number,
): Api {
  const api = createApi();

  const status = createRoute({
    method: "get",
    path: "/v1/campaigns/{id}",
    operationId: "getCampaign",
    summary: "Read a campaign's status, money and forecast.",
    middleware: auth.allow(...API_ROLES, "control"),
    request: { params: campaignParams },
    responses: answers("budget = granted + stranded + remaining.", statusAnswer),
  });
  api.openapi(status, async (c) => {
    const campaign = campaignNamed(campaigns, c.req.valid("param").id);
    const [real, shadow] = await Promise.all([
      campaignStatus(campaign, nowMs()),
      campaign.shadow?.status(),
    ]);
    if (real === undefined) throw unavailable();
    return c.json({ ...real, shadow }, 200);
  });

  const summaries = {
    pause: "Answer inactive to new purchases, on every sidecar.",
    resume: "End a pause. A closed campaign stays closed.",
  };
  for (const [action, summary] of Object.entries(summaries)) {
    const route = createRoute({
      method: "post",
      path: `/v1/campaigns/{id}/${action}`,
      operationId: `${action}Campaign`,
      summary,
      middleware: auth.allow("operator"),
      request: { params: campaignParams },
      responses: answers(
        "The campaign after the change. Ask again after a 503.",
        campaignStatusSchema,
      ),
    });
    api.openapi(route, async (c) => {
      const campaign = campaignNamed(campaigns, c.req.valid("param").id);
      const { name, real } = campaign;
      const after = await real.pause(action === "pause");
      const by = c.get("caller").name;
      log.info({ action, campaign: name, by, confirmed: after !== undefined }, "operator action");
      actions.report({
        by,
        action: action === "pause" ? "pauseCampaign" : "resumeCampaign",
        campaign: name,
        detail: null,
        problem: after === undefined ? "Redis or the ledger did not confirm it in time" : null,
      });
      if (after === undefined) throw unconfirmed(action);
      return c.json((await campaignStatus(campaign, nowMs())) ?? after, 200);
    });
  }
  return api;
}
