import { z } from "zod";
import { SurgegateError } from "../contracts/errors.ts";
import type { ServiceContext } from "../service/service.ts";
import { DEADLINE_MS } from "./desk/answers.ts";
import type { AskLedger } from "./desk/ports.ts";

const replySchema = z.object({ records: z.array(z.string().nullable()) });

/** Asks the ledger over HTTP about ids that Redis may have forgotten. */
export function ledgerAsker({ loaded, secrets }: ServiceContext): AskLedger {
  const controlKey = secrets.key("SURGEGATE_CONTROL_KEY");
  return async (campaign, transactionSns) => {
    const url = loaded().config.ledger?.url.replace(/\/$/, "");
    if (url === undefined) {
      throw new SurgegateError(
        "ledger_missing",
        "only the ledger knows the older ids: add ledger: { url } to the config",
      );
    }
    const response = await fetch(`${url}/v1/campaigns/${campaign}/lookups`, {
      method: "POST",
      headers: { authorization: `Bearer ${controlKey}`, "content-type": "application/json" },
      body: JSON.stringify({ transactionSns }),
      signal: AbortSignal.timeout(DEADLINE_MS),
    });
    const text = await response.text();
    if (response.ok) return replySchema.parse(JSON.parse(text)).records;
    throw new SurgegateError("ledger_refused", `the ledger answered ${response.status}: ${text}`);
  };
}
