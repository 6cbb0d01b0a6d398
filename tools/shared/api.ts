// Reads the state of a running stack through its public APIs.
import { z } from "zod";
import { type CampaignStatus, campaignStatusSchema } from "../../contracts/messages/campaign.ts";
import { invariant, SurgegateError } from "../../contracts/errors.ts";
import { type Payment, paymentSchema } from "../demo-shop/payments.ts";
import { readUntil } from "./wait.ts";

export interface Endpoint {
  url: string;
  token: string;
}

export async function read<Answer>(
  { url, token }: Endpoint,
  path: string,
  schema: z.ZodType<Answer>,
): Promise<Answer> {
  const headers = { authorization: `Bearer ${token}` };
  const response = await fetch(url + path, { headers, signal: AbortSignal.timeout(30_000) });
  if (response.ok) return schema.parse(await response.json());
  throw new SurgegateError("refused", `${url}${path} answered ${await response.text()}`);
}

export function readPayments(shop: Endpoint): Promise<Payment[]> {
  return read(shop, "/lab/payments", z.array(paymentSchema));
}

/** The payments, once the shop has replayed every pending reward or a minute has passed. */
export function readSettledPayments(shop: Endpoint, signal: AbortSignal): Promise<Payment[]> {
  return readUntil(
    () => readPayments(shop),
    (all) => all.every((payment) => payment.rewardOutcome !== "pending"),
    { signal },
  );
}

export function readCampaign(sidecar: Endpoint, campaign: string): Promise<CampaignStatus> {
  return read(sidecar, `/v1/campaigns/${campaign}`, campaignStatusSchema);
}

export const ledgerEventSchema = z.looseObject({
  type: z.string(),
  event_id: z.string(),
  transaction_sn: z.string().optional(),
  reward_amount: z.int().optional(),
});

export type LedgerEvent = z.output<typeof ledgerEventSchema>;

export async function readEvents(ledger: Endpoint): Promise<LedgerEvent[]> {
  const pageSchema = z.object({ events: z.array(ledgerEventSchema), next: z.int() });
  const all: LedgerEvent[] = [];
  for (let after = 0; ;) {
    const { events, next } = await read(ledger, `/v1/events?after=${after}`, pageSchema);
    if (events.length === 0) return all;
    all.push(...events);
    after = next;
  }
}

/** Scrapes once. The result looks up a metric that has no labels, and throws if it is missing. */
export async function readMetrics({ url }: Endpoint): Promise<(name: string) => number> {
  const response = await fetch(`${url}/metrics`, { signal: AbortSignal.timeout(30_000) });
  const lines = (await response.text()).split("\n");
  return (name) => {
    const line = lines.find((each) => each.startsWith(`${name} `));
    invariant(line !== undefined, `${url}/metrics has ${name}`);
    return Number(line.slice(name.length));
  };
}
