import type { VNode } from "preact";
import type { CampaignCost, FileOutcome, Run } from "../../contracts/messages/reconcile.ts";
import { capitalised, formatNumber, humanize } from "../text/format.ts";
import { money, sums } from "../text/money.ts";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { PagedTable } from "../ui/paging.tsx";
import type { Column } from "../ui/table.tsx";

const FILE_TONES = { read: "good", resent: "plain", refused: "bad" } as const;

const CLASSES: Column<[string, Run["classes"][string]]>[] = [
  { title: "Class", cell: ([name]) => humanize(name) },
  { title: "Records", kind: "number", cell: ([, tally]) => formatNumber(tally.count) },
  { title: "Sum", kind: "number", cell: ([, tally]) => sums(tally.sums) },
];

const FILES: Column<FileOutcome>[] = [
  { title: "File", kind: "prose", cell: ({ file }) => <code>{file}</code> },
  { title: "Source", cell: ({ source }) => source },
  {
    title: "Outcome",
    cell: ({ outcome }) => <Badge tone={FILE_TONES[outcome]}>{capitalised(outcome)}</Badge>,
  },
  { title: "Records", kind: "number", cell: ({ records }) => formatNumber(records) },
  { title: "Cause", kind: "prose", cell: ({ cause }) => cause },
];

const FINDINGS: Column<Run["findings"][number]>[] = [
  { title: "Class", cell: (finding) => humanize(finding.class) },
  { title: "Subject", kind: "prose", cell: ({ subject }) => <code>{subject}</code> },
  { title: "Summary", kind: "prose", cell: ({ summary }) => summary },
];

function sum(title: string, read: (cost: CampaignCost) => number): Column<CampaignCost> {
  return { title, kind: "number", cell: (cost) => money(read(cost), cost.currency) };
}

const CAMPAIGNS: Column<CampaignCost>[] = [
  { title: "Campaign", cell: ({ campaign }) => campaign },
  { title: "Rewards", kind: "number", cell: ({ rewardsChecked }) => formatNumber(rewardsChecked) },
  sum("Cost of the day", (cost) => cost.costOfDay),
  sum("Budget", (cost) => cost.budget),
  sum("Granted", (cost) => cost.granted),
  sum("Stranded", (cost) => cost.stranded),
  sum("Left", (cost) => cost.remaining),
];

function section<Row>(
  title: string,
  columns: Column<Row>[],
  rows: Row[],
  note?: string,
): VNode | null {
  if (rows.length === 0) return null;
  return (
    <Card title={title} aside={note && <span class="soft">{note}</span>}>
      <PagedTable label={title} columns={columns} rows={rows} />
    </Card>
  );
}

export function RunTables({ run }: { run: Run }): VNode {
  const isRefused = (file: FileOutcome): number => Number(file.outcome === "refused");
  const refusedFirst = run.files.toSorted((one, other) => isRefused(other) - isRefused(one));
  const { decided = [], found = [] } = Object.groupBy(Object.entries(run.classes), ([name]) =>
    name.endsWith("_by_decision") ? "decided" : "found",
  );
  const isCut = run.findings.length < run.cases.opened + run.reversals.count;
  const cutNote = `The first ${formatNumber(run.findings.length)}. cases.csv and reversals.csv have all.`;
  return (
    <>
      {section("Records by class", CLASSES, found)}
      {section("Earlier decisions carried out", CLASSES, decided)}
      {section("Campaigns", CAMPAIGNS, run.campaigns)}
      {section("Findings", FINDINGS, run.findings, isCut ? cutNote : undefined)}
      {section("Files", FILES, refusedFirst)}
    </>
  );
}
