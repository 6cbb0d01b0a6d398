// The style sheet of the HTML report. Its colours are the console's light ones.
export const STYLE = `
* { box-sizing: border-box; }
body { margin: 0; background: #f3f5fa; color: #161b2b; font: 14px/1.45 Inter, system-ui, sans-serif; }
main { max-width: 72rem; margin: auto; padding: 1.5rem 1rem; overflow-wrap: break-word; }
h1, h2, p, dl, dd, figure, ul { margin: 0; padding: 0; }
h1 { font-size: 1.5rem; }
h2 { font-size: 1.1rem; }
p, dt, th, .values, .times, .legend { color: #566078; }
section { display: grid; gap: 1.1rem; margin-top: 1rem; padding: 1.1rem; border: 1px solid #e3e7f0;
  border-radius: 0.8rem; background: #fff; grid-template-columns: minmax(0, 1fr); }
dl { display: grid; grid-template-columns: repeat(auto-fill, minmax(8rem, 1fr)); gap: 0.7rem 1rem; }
dt { font-size: 0.8rem; }
dd { font-size: 1.1rem; font-weight: 600; }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 24rem), 1fr)); gap: 1.2rem 2rem; }
.charts:empty { display: none; }
figure { display: grid; grid-template-columns: 3.6rem minmax(0, 1fr); gap: 0.3rem 0.5rem; font-size: 0.75rem; break-inside: avoid; }
figcaption, caption { grid-column: 1 / -1; padding-bottom: 0.4rem; font-size: 0.875rem; font-weight: 600; text-align: left; }
svg { width: 100%; height: 9rem; overflow: visible; }
.values { display: flex; flex-direction: column; justify-content: space-between; margin-block: -0.7em; text-align: right; }
.times, .legend { display: flex; grid-column: 2; gap: 0 0.9rem; }
.times { justify-content: space-between; }
.legend { flex-wrap: wrap; list-style: none; }
.legend li::before { display: inline-block; width: 0.8rem; margin-right: 0.35rem; border-top: 2px solid var(--line);
  vertical-align: middle; content: ""; }
.legend .dashed::before { border-top-style: dotted; }
.line { fill: none; stroke: var(--line); stroke-width: 1.75; stroke-linecap: round; stroke-linejoin: round;
  vector-effect: non-scaling-stroke; }
.line.dashed { stroke-width: 1.25; stroke-dasharray: 5 4; }
.line.grid { stroke: #e3e7f0; stroke-width: 1; }
.fill { fill: var(--line); opacity: 0.13; }
.blue { --line: #3557e0; }
.green { --line: #0f9d6b; }
.amber { --line: #d9820b; }
.violet { --line: #7c4ddb; }
.red { --line: #dc4a41; }
.grey { --line: #6b7590; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.35rem 1rem 0.35rem 0; border-bottom: 1px solid #e3e7f0; text-align: left; vertical-align: top; }
th { font-size: 0.8rem; font-weight: 500; }
th, td:not(.prose) { white-space: nowrap; }
.prose { overflow-wrap: anywhere; }
.number { text-align: right; }
@media (width < 44rem) {
  thead, td:empty { display: none; }
  tr { display: flex; flex-wrap: wrap; padding: 0.4rem 0; border-top: 1px solid #e3e7f0; }
  td, .number { padding-block: 0.1rem; border: 0; text-align: left; }
  td::before { display: block; color: #566078; font-size: 0.75rem; content: attr(data-title); }
  .prose { flex-basis: 100%; }
}
@media print { body { background: none; } section { padding: 0; border: 0; } }
`;
