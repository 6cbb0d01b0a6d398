import type { VNode } from "preact";
import type { Evidence } from "../../contracts/messages/reconcile.ts";
import { money } from "../text/money.ts";
import { Card, Facts, Headline } from "../ui/card.tsx";
import { Empty } from "../ui/messages.tsx";

const SIDES = { platform: "Platform", bank: "Bank", merchant: "Merchant" };

function EvidenceRecord({ record }: { record: Evidence }): VNode {
  const { amount, fee, currency, status, reference, at, merchantId, note, file, line } = record;
  const facts = {
    Reference: <code>{reference}</code>,
    When: at,
    ...(fee !== null && { Fee: money(fee, currency) }),
    ...(merchantId !== null && { Merchant: merchantId }),
    ...(note !== null && { Note: note }),
    Source: `${file}, line ${line}`,
  };
  return (
    <div class="record">
      <Headline value={money(amount, currency)}>{status}</Headline>
      <Facts facts={facts} />
    </div>
  );
}

/** What each of the three sides recorded, side by side. */
export function EvidenceColumns({ evidence }: { evidence: Evidence[] }): VNode {
  return (
    <div class="thirds">
      {Object.entries(SIDES).map(([side, title]) => {
        const records = evidence.filter((record) => record.side === side);
        return (
          <Card key={side} title={title}>
            {records.length === 0 && <Empty title="No record" />}
            {records.map((record, index) => (
              <EvidenceRecord key={index} record={record} />
            ))}
          </Card>
        );
      })}
    </div>
  );
}
