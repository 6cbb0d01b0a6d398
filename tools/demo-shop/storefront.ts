import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Counter, type Registry } from "@prometheus-io/client";
import type { Context } from "hono";
import { z } from "zod";
import { CHECKOUT_UNITS } from "../../contracts/messages/filter.ts";
import { type Api, createApi } from "../../service/http/api.ts";
import { Refusal } from "../../service/http/problem.ts";
import type { Capacity } from "./capacity.ts";
import { homePage, receiptPage, salePage } from "./pages.ts";
import type { Payment, Payments } from "./payments.ts";
import type { Promotion } from "./promotion.ts";

/** What a request takes when nothing is ahead of it. */
const SERVICE_MS = 3;
/** The `targets.latencyP99` of the reference case. */
export const SLOW_MS = 40;
export const SLOW_ANSWERS = "shop_slow_answers_total";
const MERCHANTS = ["kitchen", "garden", "books"] as const;

const orderSchema = z.object({
  userId: z.string().min(1).max(64).default("guest"),
  amount: z.int().positive().default(12_800),
});

async function readOrder(c: Context): Promise<z.output<typeof orderSchema>> {
  // The sale page's form sends no fields.
  const order = orderSchema.safeParse(await c.req.json().catch(() => ({})));
  if (order.success) return order.data;
  throw new Refusal(400, "invalid_input", z.prettifyError(order.error));
}

export function storefront(
  capacity: Capacity,
  payments: Payments,
  promotion: Promotion,
  metrics: Registry,
): Api {
  const help = `Requests that took over ${SLOW_MS} ms for want of the shop's own capacity.`;
  const slowAnswers = new Counter({ name: SLOW_ANSWERS, help, registers: [metrics] });

  async function work(units: number): Promise<void> {
    const { served, waitMs } = capacity.take(units, performance.now());
    if (waitMs + SERVICE_MS > SLOW_MS) slowAnswers.inc();
    await sleep(waitMs + SERVICE_MS);
    if (!served) throw new Refusal(503, "overloaded", "the shop is overloaded");
  }

  async function charge(c: Context, units: number, campaign: string | null): Promise<Payment> {
    const order = await readOrder(c);
    await work(units);
    const payment = {
      ...order,
      transactionSn: randomUUID(),
      merchantId: MERCHANTS[order.amount % MERCHANTS.length] ?? MERCHANTS[0],
      paidAt: new Date().toISOString(),
      campaign,
      rewardOutcome: campaign === null ? null : "pending",
      rewardAmount: 0,
    };
    payments.add(payment);
    return payment;
  }

  const api = createApi();
  api.get("/", (c) => c.html(homePage()));
  api.post("/pay/*", async (c) => {
    const { transactionSn, amount } = await charge(c, 1, null);
    return c.json({ transactionSn, amount });
  });
  api.all("/pay/*", async (c) => {
    await work(1);
    return c.json({ accepting: true });
  });
  api.post("/sale/checkout", async (c) => {
    const payment = await promotion.checkout((campaign) => charge(c, CHECKOUT_UNITS, campaign));
    if (c.req.header("accept")?.includes("text/html")) return c.html(receiptPage(payment));
    const { transactionSn, amount, rewardOutcome: outcome, rewardAmount } = payment;
    return c.json({ transactionSn, amount, reward: { outcome, rewardAmount } });
  });
  api.all("/sale/*", async (c) => {
    await work(1);
    return c.html(salePage());
  });
  return api;
}
