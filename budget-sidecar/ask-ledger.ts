import { z } from "zod";
import { SurgegateError } from "../contracts/errors.ts";
import type { ServiceContext } from "../service/service.ts";
import { DEADLINE_MS } from "./teller/answers.ts";
import type { AskLedger } from "./teller/ports.ts";

const replySchema = z.object({ records: z.array(z.string().nullable()) });

/** Asks the ledger over HTTP about ids that Redis may have forgotten. */
export function ledgerAsker({ loaded, secrets }: ServiceContext): AskLedger {
  const controlKey = secrets.key("SURGEGATE_CONTROL_KEY");
  function ledgerUrl(): string {
    const url = loaded().config.ledger?.url;
    if (url !== undefined) return url.replace(/\/$/, "");
    throw new SurgegateError(
      "ledger_missing",
      'the sidecar asks the ledger about older ids: add ledger: { url: "http://host:8082" } to the config',
    );
  }
  // Otherwise all would look well until the first refund or replay of an old purchase.
  if (Object.keys(loaded().config.campaigns).length > 0) ledgerUrl();

  return async (campaign, transactionSns, limitMs = DEADLINE_MS) => {
    const response = await fetch(`${ledgerUrl()}/v1/campaigns/${campaign}/lookups`, {
      method: "POST",
      headers: { authorization: `Bearer ${controlKey}`, "content-type": "application/json" },
      body: JSON.stringify({ transactionSns }),
      signal: AbortSignal.timeout(limitMs),
    });
    const text = await response.text();
    if (response.ok) return replySchema.parse(JSON.parse(text)).records;
    throw new SurgegateError("ledger_refused", `the ledger answered ${response.status}: ${text}`);
  };
}
