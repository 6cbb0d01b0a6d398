import { html } from "hono/html";
import type { Payment } from "./payments.ts";

type Markup = ReturnType<typeof html>;

const yen = new Intl.NumberFormat("en", { style: "currency", currency: "JPY" });

function page(title: string, content: Markup): Markup {
  return html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <link rel="icon" href="data:," />
      <title>${title} · Demo shop</title>
      <style>
        body {
          color-scheme: light dark;
          font: 1.05rem/1.6 system-ui;
          margin: 12vh auto;
          max-width: 30rem;
          padding: 0 1.5rem;
        }
        button {
          background: #1d4ed8;
          border: 0;
          border-radius: 0.5rem;
          color: #fff;
          font: inherit;
          padding: 0.7rem 1.4rem;
        }
      </style>
      <main>
        <p>Demo shop</p>
        <h1>${title}</h1>
        ${content}
      </main>
    </html>`;
}

export function homePage(): Markup {
  return page("Welcome", html`<p>This page has no line. <a href="/sale/">The sale</a> has.</p>`);
}

export function salePage(): Markup {
  return page(
    "You're in",
    html`<p>A rice cooker, with cashback for as long as the budget lasts.</p>
      <form method="post" action="/sale/checkout"><button>Buy for ¥12,800</button></form>`,
  );
}

export function receiptPage({ amount, rewardOutcome, rewardAmount }: Payment): Markup {
  const lines: Record<string, string> = {
    granted: `You get ${yen.format(rewardAmount)} back.`,
    pending: "Your reward is being worked out.",
    exhausted: "The promotion's budget is spent.",
    capped: "You have had all the cashback that one person can.",
  };
  return page(
    "Thank you",
    html`<p>You paid ${yen.format(amount)}. ${lines[rewardOutcome ?? ""] ?? ""}</p>
      <p><a href="/sale/">Back to the sale</a></p>`,
  );
}
