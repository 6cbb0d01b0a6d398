// The routes that a checkout calls.
import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { answers, type Api, createApi, jsonBody } from "../../../service/http/api.ts";
import type { Auth } from "../../../service/http/auth.ts";
import { withNullAsAbsent } from "../../../service/http/null-as-absent.ts";
import { Refusal } from "../../../service/http/problem.ts";
import type { Campaigns } from "../campaigns.ts";
import type { Purchase } from "../../rules/record.ts";
import { type Answer, answerOf, answerTo, isAnswer, PENDING } from "../rewards/answers.ts";
import type { Clock } from "../rewards/dependencies.ts";
import { MAX_PARTIAL_REFUNDS } from "../rewards/reward-service.ts";
import type { SidecarMetrics } from "../metrics.ts";
import {
  campaignNamed,
  conflict,
  parseBody,
  pastRewardsOf,
  purchaseOf,
  refusalOf,
  unconfirmed,
  unknownCampaign,
} from "./requests.ts";
import * as schemas from "./schemas.ts";

/** A campaign that has left the config decides nothing new, but its transactions keep their answers. */
async function replayAfterRemoval(
  campaigns: Campaigns,
  name: string,
  purchase: Purchase,
): Promise<Answer> {
  const past = await campaigns.findPastRewards(name);
  if (past === "unknown" || past === "pending") throw unknownCampaign();
  const record = await past.recorded(purchase.transactionSn);
  if (record === "unknown") throw unknownCampaign();
  const answer = record === "pending" ? PENDING : answerTo(purchase, record);
  if (answer.outcome === "conflict") throw conflict("transactionSn", answer.field);
  return answer;
}

export function rewardsApi(
  campaigns: Campaigns,
  auth: Auth,
  metrics: SidecarMetrics,
  clock: Clock,
): Api {
  const api = createApi();
  // While the clocks disagree, a checkout may follow either, and its purchase must not be refused.
  const latestTimeMs = (): number => Math.max(Date.now(), clock.nowMs());

  // The hot route checks its caller and body itself: hono runs a lone handler much faster than a chain.
  const rewardRequest = z.compile(withNullAsAbsent(schemas.rewardRequest));
  api.openAPIRegistry.registerPath({
    method: "post",
    path: "/v1/campaigns/{id}/rewards",
    operationId: "requestReward",
    summary: "Ask for a purchase's reward. Asking again gives the same final answer.",
    request: { params: schemas.campaignParams, body: jsonBody(schemas.rewardRequest) },
    responses: answers("The answer. Ask again while it is pending.", schemas.rewardAnswer),
  });
  api.post("/v1/campaigns/:id/rewards", async (c) => {
    const startMs = performance.now();
    auth.callerOf(c.req.header("authorization"), "checkout");
    const body = parseBody(rewardRequest, await c.req.raw.text());
    const name = c.req.param("id");
    const campaign = campaigns.find(name);
    const purchase = purchaseOf(body, latestTimeMs());
    if (campaign === undefined) return c.json(await replayAfterRemoval(campaigns, name, purchase));
    const answer = await campaign.rewardService.reward(campaign.rules, purchase);
    if (!isAnswer(answer)) throw refusalOf(answer, campaign, purchase);
    metrics.answered(name, answer, performance.now() - startMs);
    return c.json(answer, 200);
  });

  const recorded = createRoute({
    method: "get",
    path: "/v1/campaigns/{id}/rewards/{transactionSn}",
    operationId: "getReward",
    summary: "Read the answer that a transaction got.",
    middleware: auth.allow("checkout", "operator", "finance"),
    request: { params: schemas.rewardParams },
    responses: answers(
      "The recorded answer, or pending if it cannot be read.",
      schemas.rewardAnswer,
    ),
  });
  api.openapi(recorded, async (c) => {
    const { id, transactionSn } = c.req.valid("param");
    const record = await (await pastRewardsOf(campaigns, id)).recorded(transactionSn);
    if (record === "unknown") {
      throw new Refusal(404, "unknown_transaction", "no answer is recorded", "transactionSn");
    }
    return c.json(record === "pending" ? PENDING : answerOf(record), 200);
  });

  const refund = createRoute({
    method: "post",
    path: "/v1/campaigns/{id}/rewards/{transactionSn}/refunds",
    operationId: "refundPurchase",
    summary: "Take back a reward in proportion to a refund. It may come before the reward.",
    middleware: auth.allow("checkout"),
    request: { params: schemas.rewardParams, body: jsonBody(schemas.refundRequest) },
    responses: answers("The reward taken back. Ask again after a 503.", schemas.refundAnswer),
  });
  api.openapi(refund, async (c) => {
    const { id, transactionSn } = c.req.valid("param");
    const rewards = await pastRewardsOf(campaigns, id);
    const answer = await rewards.refund(transactionSn, c.req.valid("json"));
    metrics.refunded(id, answer.outcome);
    if (answer.outcome === "conflict") throw conflict("refundId", answer.field);
    if (answer.outcome === "too_many_refunds") {
      const detail = `a purchase may have ${MAX_PARTIAL_REFUNDS} partial refunds, then one of the rest`;
      throw new Refusal(409, "too_many_refunds", detail, "amount");
    }
    if (answer.outcome === "pending") throw unconfirmed("refund");
    return c.json({ outcome: answer.outcome, rewardAmount: answer.rewardAmount }, 200);
  });

  const quote = createRoute({
    method: "post",
    path: "/v1/campaigns/{id}/quotes",
    operationId: "quoteReward",
    summary: "See what a purchase would get now. It moves no money and makes no draw.",
    middleware: auth.allow("checkout"),
    request: { params: schemas.campaignParams, body: jsonBody(schemas.quoteRequest) },
    responses: answers("The answer without a lottery win.", schemas.quoteAnswer),
  });
  api.openapi(quote, async (c) => {
    const campaign = campaignNamed(campaigns, c.req.valid("param").id);
    const purchase = purchaseOf(c.req.valid("json"), latestTimeMs());
    const answer = await campaign.rewardService.quote(campaign.rules, purchase);
    if (!isAnswer(answer)) throw refusalOf(answer, campaign, purchase);
    return c.json(answer, 200);
  });

  return api;
}
