// Runs, cases and files as the command prints them.
import type {
  CaseDetail,
  CasePage,
  Evidence,
  Run,
  RunPage,
  TrailEntry,
} from "../../contracts/messages/reconcile.ts";
import { alignColumns, printable } from "../../service/terminal-table.ts";
import { showMoney, showSums } from "../../contracts/money.ts";
import { describeEffect } from "../../contracts/wording/effect.ts";
import type { Resolved } from "../desk/resolutions/resolutions.ts";
import type { Inspection } from "../read/inspect/figures.ts";

const count = (value: number): string => value.toLocaleString("en");

export function inspectionText({ format, records, credits, debits, fees }: Inspection): string {
  const rows = [
    ["Format", format],
    ["Records", count(records)],
    ["Credits", showSums(credits)],
    ["Debits", showSums(debits)],
  ];
  if (Object.keys(fees).length > 0) rows.push(["Fees", showSums(fees)]);
  return alignColumns(rows).join("\n");
}

export function runText(run: Run): string {
  const { payout, reversals, cases } = run;
  const files = (outcome: string): string =>
    count(run.files.filter((it) => it.outcome === outcome).length);
  const classes = Object.entries(run.classes).map(([name, it]) => [
    name,
    count(it.count),
    showSums(it.sums),
  ]);
  const totals = [
    ["Files", `${files("read")} read, ${files("resent")} resent, ${files("refused")} refused`],
    [
      "Payout",
      `${showSums(payout.sums)} to ${count(payout.count)} merchants, for ${count(payout.payments)} sales and refunds`,
    ],
    ...payout.files.map((name) => ["", name]),
    ["Reversals", `${count(reversals.count)}, of ${showSums(reversals.sums)}`],
    [
      "Cases",
      `${count(cases.opened)} opened, ${count(cases.cleared)} cleared, ${count(cases.open)} open`,
    ],
  ];
  const findings = run.findings.map((it) => [it.class, it.subject, it.summary]);
  const title = run.dryRun
    ? `Dry run for ${run.day}: none of this has been done`
    : `Run ${run.id} for ${run.day}`;
  const blocks = [
    [title, ...alignColumns(totals, "  ")],
    alignColumns(classes, "  "),
    alignColumns(findings, "  "),
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

export function runsText(runs: RunPage["runs"]): string {
  const rows = runs.map((it) => [
    String(it.id),
    it.day,
    showSums(it.payout.sums),
    count(it.reversals.count),
    count(it.cases.open),
  ]);
  return alignColumns([["RUN", "DAY", "PAID OUT", "REVERSALS", "OPEN CASES"], ...rows]).join("\n");
}

export function casesText({ cases, total, next }: CasePage): string {
  if (cases.length === 0) return "There are no such cases.";
  const rows = cases.map((it) => [
    String(it.id),
    it.awaitsResolution === null ? it.status : "awaits approval",
    it.class,
    it.day,
    it.subject,
    it.summary,
  ]);
  const more =
    next === null ? [] : [`${count(cases.length)} of ${count(total)}; go on with --after ${next}`];
  return [
    ...alignColumns([["CASE", "STATUS", "CLASS", "DAY", "SUBJECT", "FINDING"], ...rows]),
    ...more,
  ].join("\n");
}

function sideBySide(evidence: Evidence[]): string[] {
  const sides = ["platform", "bank", "merchant"].map((side) =>
    evidence.filter((it) => it.side === side),
  );
  const fields: Record<string, (record: Evidence) => string> = {
    from: (it) => `${it.file}:${it.line}`,
    id: (it) => it.reference,
    at: (it) => it.at,
    amount: (it) => showMoney(it.amount, it.currency),
    fee: (it) => (it.fee === null ? "" : showMoney(it.fee, it.currency)),
    status: (it) => it.status,
    merchant: (it) => it.merchantId ?? "",
    note: (it) => it.note ?? "",
  };
  const depth = Math.max(...sides.map((records) => records.length));
  const blocks = Array.from({ length: depth }, (_, at) => {
    const rows = Object.entries(fields).map(([name, show]) => [
      name,
      ...sides.map((it) => (it[at] ? show(it[at]) : "")),
    ]);
    return [...rows.filter(([, ...cells]) => cells.some(Boolean)), []];
  });
  const headers = ["PLATFORM", "BANK", "MERCHANT"].map((name, at) =>
    sides[at]?.length ? name : `${name} (none)`,
  );
  return depth === 0 ? [] : alignColumns([["", ...headers], ...blocks.flat()], "  ");
}

function trailRow(entry: TrailEntry, currency: string): string[] {
  const { at, actor, action, decision, amount, reason } = entry;
  const sum = amount === null ? null : showMoney(amount, currency);
  return [at, actor, [action, decision, sum].filter((word) => word !== null).join(" "), reason];
}

function historyText({ history, paid, currency, needsOverride, status }: CaseDetail): string[] {
  const rows = history.map((entry) => [`case ${entry.caseId}`, ...trailRow(entry, entry.currency)]);
  const lines = [
    ...(paid === null ? [] : [`Paid out for it so far: ${showMoney(paid, currency)}`]),
    ...(rows.length > 0 ? ["Decisions in its other cases:", ...alignColumns(rows, "  ")] : []),
  ];
  if (needsOverride && status === "open") {
    lines.push("It may have been settled by hand, so pay and reverse need --override.");
  }
  return lines.length > 0 ? [...lines, ""] : [];
}

export function caseText(found: CaseDetail): string {
  const trail = found.trail.map((entry) => trailRow(entry, found.currency));
  const choices = found.decisions.length > 0 ? ` (${found.decisions.join(", ")})` : "";
  return [
    printable(`Case ${found.id}, ${found.status}: ${found.class} of ${found.subject}`),
    printable(found.summary),
    "",
    ...sideBySide(found.evidence),
    ...historyText(found),
    ...(found.status === "open" ? [found.advice + choices, ""] : []),
    ...alignColumns(trail, "  "),
  ].join("\n");
}

export function resolvedText({ record, resolvedIds, leftOpen }: Resolved): string {
  const movesMoney = record !== undefined && record.decision !== "dismiss";
  return [
    `Resolved: ${resolvedIds.length}.${movesMoney ? " The next run moves the money." : ""}`,
    ...(record === undefined ? [] : describeEffect(record.effect, showSums)),
    ...(leftOpen.length > 0 ? [`Left open: ${leftOpen.length}.`] : []),
    ...leftOpen.map(({ why }) => `  ${printable(why)}`),
  ].join("\n");
}
