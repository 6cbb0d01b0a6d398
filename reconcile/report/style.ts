export const STYLE = `
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1a2230; --soft: #586274;
  --line: #dfe3ea; --good: #1f8a5b; --wait: #8795ab; --undone: #7257d6; --decided: #2f6fdb; --case: #d9730d; --bad: #b42318; }
@media screen and (prefers-color-scheme: dark) {
  :root { --page: #11151c; --card: #1a202b; --ink: #e8ecf3; --soft: #a3adbf; --line: #303949;
    --good: #3fb984; --undone: #9d88f0; --decided: #6ea2f7; --case: #f09a3e; --bad: #ff8f85; }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.45 system-ui, sans-serif; }
main { max-width: 1080px; margin: auto; padding: 28px 16px 48px; display: grid; gap: 16px; }
h1 { margin: 0; font-size: 26px; }
h2 { margin: 0 0 12px; font-size: 16px; }
h3 { margin: 16px 0 8px; font-size: 15px; }
p { margin: 4px 0 0; color: var(--soft); }
section, .tile { background: var(--card); border: 1px solid var(--line); border-radius: 10px; padding: 16px 18px; min-width: 0; }
.warning { color: var(--bad); font-weight: 600; }
.tiles, .pair { display: grid; gap: 16px; grid-template-columns: repeat(auto-fit, minmax(min(100%, 220px), 1fr)); }
.pair { grid-template-columns: repeat(auto-fit, minmax(min(100%, 420px), 1fr)); }
.tile b { display: block; font-size: 23px; }
.tile span { color: var(--soft); font-size: 13px; }
.good { background: var(--good); } .wait { background: var(--wait); }
.decided { background: var(--decided); }
.undone { background: var(--undone); } .case { background: var(--case); }
.shares { display: flex; gap: 2px; height: 20px; border-radius: 5px; overflow: hidden; }
.shares span { flex-basis: 4px; flex-shrink: 0; }
.legend { display: flex; flex-wrap: wrap; gap: 4px 22px; margin: 10px 0 0; padding: 0; list-style: none; }
.legend i { display: inline-block; width: 10px; height: 10px; margin-right: 7px; border-radius: 3px; }
.bars { display: grid; grid-template-columns: auto minmax(40px, 1fr) auto; gap: 5px 12px; align-items: center; margin: 0; font-size: 14px; }
.bars dd { margin: 0; }
.bars span { display: block; min-width: 2px; height: 12px; border-radius: 3px; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 14px; }
th { color: var(--soft); font-weight: 500; text-align: left; }
th, td { padding: 6px 14px 6px 0; border-bottom: 1px solid var(--line); vertical-align: top; }
tr:last-child td { border: 0; }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.short { white-space: nowrap; }
@media print { * { print-color-adjust: exact; } body { background: none; } tr, .tile { break-inside: avoid; } }
`;
