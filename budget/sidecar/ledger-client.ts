import { z } from "zod";
import { SurgegateError } from "../../contracts/errors.ts";
import { joinUrl, USER_AGENT } from "../../service/http/outgoing.ts";
import type { ServiceContext } from "../../service/service.ts";
import { DEADLINE_MS } from "./rewards/answers.ts";
import type { AskLedger } from "./rewards/dependencies.ts";

const lookupSchema = z.object({ records: z.array(z.string().nullable()) });
const activationSchema = z.object({ isBooked: z.boolean() });

export interface LedgerClient {
  /** Asks about ids that Redis may have forgotten. */
  askLedger: AskLedger;
  /** Asks the ledger to load a removed campaign, for its refunds. False if the books do not have it. */
  activate: (campaign: string) => Promise<boolean>;
}

/** The sidecar's calls to the ledger, over HTTP. */
export function ledgerClient({ loaded, secrets }: ServiceContext): LedgerClient {
  const controlKey = secrets.key("SURGEGATE_CONTROL_KEY");
  function ledgerUrl(): string {
    const url = loaded().config.ledger?.url;
    if (url !== undefined) return url;
    throw new SurgegateError(
      "ledger_missing",
      'the sidecar asks the ledger about older ids: add ledger: { url: "http://host:8082" } to the config',
    );
  }
  // Fail at the start, or a missing URL would go unnoticed until the first replay of an old purchase.
  if (Object.keys(loaded().config.campaigns).length > 0) ledgerUrl();

  async function post(path: string, body: object, limitMs = DEADLINE_MS): Promise<unknown> {
    const response = await fetch(joinUrl(ledgerUrl(), `/v1/campaigns/${path}`), {
      method: "POST",
      headers: {
        authorization: `Bearer ${controlKey}`,
        "content-type": "application/json",
        "user-agent": USER_AGENT,
      },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(limitMs),
    });
    const text = await response.text();
    if (response.ok) return JSON.parse(text);
    throw new SurgegateError("ledger_refused", `the ledger answered ${response.status}: ${text}`);
  }

  return {
    askLedger: async (campaign, transactionSns, limitMs) =>
      lookupSchema.parse(await post(`${campaign}/lookups`, { transactionSns }, limitMs)).records,
    activate: async (campaign) =>
      activationSchema.parse(await post(`${campaign}/activations`, {})).isBooked,
  };
}
