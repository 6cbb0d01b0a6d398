import type { Case } from "../../contracts/messages/reconcile.ts";
import { humanize } from "../text/format.ts";
import { money } from "../text/money.ts";
import type { Column } from "../ui/table.tsx";
import { CaseBadge } from "./labels.tsx";

export const CASE_COLUMNS: Column<Case>[] = [
  {
    title: "Case",
    cell: (row) => (
      <a href={`#/cases/${row.id}`}>
        {row.id} · {humanize(row.class)}
      </a>
    ),
  },
  { title: "Subject", kind: "prose", cell: ({ subject }) => <code>{subject}</code> },
  { title: "Summary", kind: "prose", cell: ({ summary }) => summary },
  { title: "Merchant", cell: ({ merchantId }) => merchantId },
  { title: "Day", cell: ({ day }) => day },
  { title: "Amount", kind: "number", cell: ({ amount, currency }) => money(amount, currency) },
  { title: "Status", cell: (row) => <CaseBadge {...row} /> },
];
