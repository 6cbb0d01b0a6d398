// The run's report: one HTML file with no script and no outside request.
import { html, raw } from "hono/html";
import type { CampaignCost, Case, Run, RunPage } from "../../contracts/messages/reconcile.ts";
import { showMoney, showSums } from "../../contracts/money.ts";
import type { Action } from "../act/ledger-actions.ts";
import { sumOf } from "../money.ts";
import { type Bar, type Html, rows, shares } from "./charts.ts";
import { STYLE } from "./style.ts";
import type { Payout } from "../desk/tables.ts";

export interface Report {
  run: Run;
  currency: string;
  cases: Case[];
  payouts: Payout[];
  actions: (Action & { outcome: string | null })[];
  /** Newest first, this run included. */
  history: RunPage["runs"];
}

const ROWS_SHOWN = 100;
const BARS_SHOWN = 10;

const count = (value: number): string => value.toLocaleString("en");
const words = (name: string): string => name.replaceAll("_", " ");

function toneOf(name: string): string {
  if (name === "matched" || name === "adjustment") return "good";
  if (name.endsWith("_by_decision")) return "decided";
  if (name === "reversed" || name === "dropped_acknowledgement") return "undone";
  return name.startsWith("awaiting") || name === "not_due" || name === "before_first_day"
    ? "wait"
    : "case";
}

/** Each header comes with its column's CSS class. */
function table(headers: Record<string, string>, cells: string[][], total = cells.length): Html {
  if (cells.length === 0) return html`<p>None.</p>`;
  const styles = Object.values(headers);
  const shown = cells.slice(0, ROWS_SHOWN);
  const row = (texts: string[]): Html =>
    html`<tr>
      ${texts.map((text, index) => html`<td class="${styles[index]}">${text}</td>`)}
    </tr>`;
  return html`<div class="scroll" tabindex="0">
      <table>
        <tr>
          ${Object.entries(headers).map(([name, style]) => html`<th class="${style}">${name}</th>`)}
        </tr>
        ${shown.map(row)}
      </table>
    </div>
    ${total > shown.length && html`<p>The first ${shown.length} of ${count(total)}.</p>`}`;
}

const section = (title: string, body: Html | Html[]): Html =>
  html`<section>
    <h2>${title}</h2>
    ${body}
  </section>`;

function tiles({ payout, reversals, cases, files }: Run): Html {
  const refused = files.filter((file) => file.outcome === "refused").length;
  const figures = [
    [
      "Paid out",
      showSums(payout.sums),
      `${count(payout.payments)} sales and refunds, ${count(payout.count)} merchants`,
    ],
    ["Reversed", showSums(reversals.sums), `${count(reversals.count)} payments`],
    [
      "Open cases",
      count(cases.open),
      `${count(cases.opened)} opened, ${count(cases.cleared)} cleared`,
    ],
    [
      "Files read",
      count(files.filter((file) => file.outcome === "read").length),
      `${count(refused)} refused`,
    ],
  ];
  const tile = ([title, figure, detail]: string[]): Html =>
    html`<div class="tile">${title}<b>${figure}</b><span>${detail}</span></div>`;
  return html`<div class="tiles">${figures.map(tile)}</div>`;
}

function outcomes({ classes }: Run): Html {
  const groups = {
    good: "Matched",
    wait: "Waiting",
    undone: "Reversed",
    decided: "Earlier decisions carried out",
    case: "Discrepancies",
  };
  const parts = Object.entries(groups).map(([tone, label]) => {
    const members = Object.entries(classes).filter(([name]) => toneOf(name) === tone);
    const value = sumOf(members.map(([, tally]) => tally.count));
    return { label, tone, value, text: count(value) };
  });
  return section("Sales and refunds, by outcome", shares(parts));
}

function unmatched({ classes }: Run): Html {
  const others = Object.entries(classes).filter(
    ([name]) => !["good", "decided"].includes(toneOf(name)),
  );
  const bars = others.map(([name, tally]) => {
    const text = `${count(tally.count)} · ${showSums(tally.sums)}`;
    return { label: words(name), tone: toneOf(name), value: tally.count, text };
  });
  return section("Not matched, by class", bars.length === 0 ? html`<p>None.</p>` : rows(bars));
}

function decisions({ classes }: Run): Html | false {
  const decided = Object.entries(classes).filter(([name]) => toneOf(name) === "decided");
  const cells = decided.map(([name, it]) => [words(name), count(it.count), showSums(it.sums)]);
  const headers = { Outcome: "", Count: "number", Sum: "number" };
  return cells.length > 0 && section("Earlier decisions carried out", table(headers, cells));
}

function payoutCharts({ history, payouts, currency }: Report): Html {
  const bar = (label: string, value: number): Bar => ({
    label,
    value,
    tone: "good",
    text: showMoney(value, currency),
  });
  const nights = [...Map.groupBy(history, (run) => run.day)].slice(0, BARS_SHOWN).reverse();
  const byNight = nights.map(([day, runs]) =>
    bar(day, sumOf(runs.map((run) => run.payout.sums[currency] ?? 0))),
  );
  const top = payouts
    .filter((it) => it.currency === currency && it.amount > 0)
    .slice(0, BARS_SHOWN);
  const byMerchant = html`<h3>Largest payouts of this run</h3>
    ${rows(top.map((it) => bar(it.merchant, it.amount)))}`;
  return section(
    "Paid out, by night",
    top.length > 0 ? [rows(byNight), byMerchant] : rows(byNight),
  );
}

function campaignCost(cost: CampaignCost): Html {
  const money = (amount: number): string => showMoney(amount, cost.currency);
  const part = (label: string, tone: string, value: number): Bar => ({
    label,
    tone,
    value,
    text: money(value),
  });
  return html`<h3>
      ${cost.campaign}: ${money(cost.costOfDay)} in ${count(cost.rewardsChecked)} rewards this day,
      of a budget of ${money(cost.budget)}
    </h3>
    ${shares([part("Granted", "good", cost.granted), part("Stranded", "case", cost.stranded), part("Remaining", "wait", cost.remaining)])}`;
}

function tables({ run, cases, actions }: Report): Html[] {
  const caseRows = cases.map((it) => [
    String(it.id),
    words(it.class),
    it.subject,
    it.day,
    it.summary,
  ]);
  const actionRows = actions.map((it) => {
    const [what, amount] =
      it.kind === "reversal" ? ["reversal", it.amount] : ["lost grant", it.rewardAmount];
    return [
      what,
      it.transactionSn,
      it.merchantId,
      it.userId,
      words(it.outcome ?? ""),
      showMoney(amount, it.currency),
    ];
  });
  const refusedFirst = run.files.toSorted((a, b) => Number("cause" in b) - Number("cause" in a));
  const fileRows = refusedFirst.map((it) => [
    it.source,
    it.file,
    it.outcome,
    count(it.records),
    it.cause ?? "",
  ]);
  return [
    section(
      "Open cases",
      table(
        { Case: "", Class: "short", Subject: "", Day: "short", Finding: "" },
        caseRows,
        run.cases.open,
      ),
    ),
    section(
      "Posted to the ledger",
      table(
        {
          What: "short",
          Transaction: "",
          Merchant: "",
          Customer: "",
          Outcome: "",
          Amount: "number",
        },
        actionRows,
      ),
    ),
    section(
      "Files",
      table({ Source: "short", File: "", Outcome: "", Records: "number", Cause: "" }, fileRows),
    ),
  ];
}

export async function reportPage(report: Report): Promise<string> {
  const { run } = report;
  const page = await html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>Reconciliation of ${run.day}</title>
        ${raw(`<style>${STYLE}</style>`)}
      </head>
      <body>
        <main>
          <header>
            <h1>Reconciliation of ${run.day}</h1>
            <p>
              Run ${run.id}, started ${run.startedAt.slice(0, 16).replace("T", " ")} UTC. The CSV
              files beside this page hold every row.
            </p>
            ${run.dryRun && html`<p class="warning">A dry run: none of this has been done.</p>`}
          </header>
          ${tiles(run)} ${outcomes(run)} ${decisions(run)}
          <div class="pair">${unmatched(run)} ${payoutCharts(report)}</div>
          ${run.campaigns.length > 0 && section("Campaign costs", run.campaigns.map(campaignCost))}
          ${tables(report)}
        </main>
      </body>
    </html>`;
  return page.toString();
}
