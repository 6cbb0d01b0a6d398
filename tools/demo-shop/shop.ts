// The demo shop: a backend with a finite capacity, which takes payments and runs a promotion.
import { join } from "node:path";
import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { answers, jsonBody } from "../../service/http/api.ts";
import type { StartService } from "../../service/service.ts";
import { Capacity } from "./capacity.ts";
import { Payments, paymentSchema } from "./payments.ts";
import { surgegatePromotion } from "./promotion.ts";
import { publishCpu } from "./signal.ts";
import { storefront } from "./storefront.ts";
import { unprotectedPromotion } from "./unprotected-promotion.ts";

export interface ShopOptions {
  /** In units a second. A checkout costs five units, and any other request one. */
  capacity: number;
  /** Tracks the budget in the shop, with a race condition, in place of asking the sidecar. */
  unprotected?: boolean;
}

const sizeSchema = z.object({ unitsPerSecond: z.number().positive() });

export function shopService(options: ShopOptions): StartService {
  return (context) => {
    const capacity = new Capacity(options.capacity);
    const payments = new Payments(join(context.dataDir, "shop.sqlite"));
    const startPromotion = options.unprotected ? unprotectedPromotion : surgegatePromotion;
    const promotion = startPromotion(context, payments);
    const api = storefront(capacity, payments, promotion, context.metrics);
    publishCpu(api, context.metrics, capacity);

    const resize = createRoute({
      method: "put",
      path: "/lab/capacity",
      middleware: [context.auth.allow("operator")],
      request: { body: jsonBody(sizeSchema) },
      responses: answers("The new capacity.", sizeSchema),
    });
    api.openapi(resize, (c) => {
      capacity.resize(c.req.valid("json").unitsPerSecond);
      return c.json(c.req.valid("json"), 200);
    });
    const list = createRoute({
      method: "get",
      path: "/lab/payments",
      middleware: [context.auth.allow("finance")],
      responses: answers("Every payment taken.", z.array(paymentSchema)),
    });
    api.openapi(list, (c) => c.json(payments.all(), 200));

    async function stop(): Promise<void> {
      await promotion.stop();
      payments.close();
    }
    return Promise.resolve({ api, checks: () => ({}), stop });
  };
}
