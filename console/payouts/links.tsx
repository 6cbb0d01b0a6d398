// The addresses of the payout pages, and the columns that link to them.
import type { PayoutLine } from "../../contracts/messages/payouts.ts";
import { queryString } from "../shell/use-query.ts";
import { money } from "../text/money.ts";
import type { Column } from "../ui/table.tsx";

interface PayoutKey {
  run: number;
  merchantId: string;
  currency: string;
}

export function payoutHref({ run, merchantId, currency }: PayoutKey, search?: string): string {
  return `#/payouts/${run}?${queryString({ merchant: merchantId, currency, search })}`;
}

export const paymentHref = (id: string): string => `#/payouts?${queryString({ payment: id })}`;

export const LINE_COLUMNS: Column<PayoutLine>[] = [
  { title: "Kind", cell: ({ amount }) => (amount > 0 ? "Sale" : "Refund or recovery") },
  { title: "Day", cell: ({ day }) => day },
  {
    title: "Cases",
    cell: ({ caseIds }) =>
      caseIds.map((id) => (
        <a key={id} class="listed" href={`#/cases/${id}`}>
          Case {id}
        </a>
      )),
  },
  { title: "Amount", kind: "number", cell: ({ amount, currency }) => money(amount, currency) },
];
