import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { answers, type Api, createApi } from "../../service/http/api.ts";
import type { Auth } from "../../service/http/auth.ts";
import { Refusal } from "../../service/http/problem.ts";
import type { Alerts } from "../alerts/alerts.ts";

export function alertsApi(alerts: Alerts, auth: Auth): Api {
  const route = createRoute({
    method: "post",
    path: "/v1/alerts/test",
    operationId: "sendTestAlert",
    summary: "Send an alert of the type webhook.test to every webhook",
    middleware: auth.allow("operator"),
    responses: answers(
      "The webhooks that will get it.",
      z.object({ webhooks: z.array(z.string()) }).meta({ id: "TestAlertResult" }),
    ),
  });
  return createApi().openapi(route, (c) => {
    const webhooks = alerts.statuses().map(({ name }) => name);
    if (webhooks.length === 0) {
      throw new Refusal(409, "no_webhooks", "the config names none under alerts.webhooks");
    }
    alerts.sendTest(c.var.caller.name);
    return c.json({ webhooks }, 200);
  });
}
