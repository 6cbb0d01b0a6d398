// Charts in plain HTML and CSS, so that the report needs no script and prints as it looks.
import { html } from "hono/html";

export type Html = ReturnType<typeof html>;

export interface Bar {
  label: string;
  value: number;
  /** The value as people read it. */
  text: string;
  /** A CSS class, which gives the colour. */
  tone: string;
}

const percentOf = (value: number, whole: number): string =>
  `${whole > 0 ? ((100 * Math.max(value, 0)) / whole).toFixed(2) : 0}%`;

const largest = (bars: Bar[]): number => Math.max(0, ...bars.map((bar) => bar.value));

/** One bar cut into shares, with its legend. */
export function shares(parts: Bar[]): Html {
  const shown = parts.filter((part) => part.value > 0);
  return html`<div class="shares" aria-hidden="true">
      ${shown.map((part) => html`<span class="${part.tone}" style="flex-grow:${part.value}"></span>`)}
    </div>
    <ul class="legend">
      ${parts.map((part) => html`<li><i class="${part.tone}"></i>${part.label} <b>${part.text}</b></li>`)}
    </ul>`;
}

export function rows(bars: Bar[]): Html {
  const row = (bar: Bar): Html =>
    html`<dt>${bar.label}</dt>
      <dd>
        <span class="${bar.tone}" style="width:${percentOf(bar.value, largest(bars))}"></span>
      </dd>
      <dd class="number">${bar.text}</dd>`;
  return html`<dl class="bars">${bars.map(row)}</dl>`;
}
