export const STYLE = `
:root { color-scheme: light dark; --ink: #1c2330; --quiet: #5d6675; --paper: #fff; --tint: #f3f5f8;
  --rule: #dde1e8; --plus: #1d5fbf; --plus-tint: #e6effc; --minus: #b4480f; --minus-tint: #fcece1; --hit: #ffe98a; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e4e8ef; --quiet: #9aa4b3; --paper: #14181f; --tint: #1e242e; --rule: #303846;
    --plus: #7db1fa; --plus-tint: #1b2c47; --minus: #f5a06c; --minus-tint: #402818; --hit: #5c4d08; }
}
html { scroll-padding-top: 64px; }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { max-width: 1008px; margin: 0 auto; padding: 32px 24px 64px; color: var(--ink); background: var(--paper);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 28px; }
h2 { margin: 40px 0 12px; padding-top: 20px; border-top: 1px solid var(--rule); font-size: 20px; }
h2 span { margin-left: 6px; font-size: 14px; font-weight: 400; }
h3 { margin: 0; font-size: 15px; }
p { margin: 6px 0; }
a { color: inherit; }
.quiet, dt, small, summary, header a, header span, header i, .reach p { color: var(--quiet); }
.note { padding: 8px 12px; border-left: 3px solid var(--plus); background: var(--tint); }
figure { margin: 24px 0 0; }
.wide .net { max-width: 100%; }
.narrow { display: none; }
figcaption { margin-top: 8px; font-size: 13px; }
.net { font-size: 12px; fill: var(--ink); }
.net text { unicode-bidi: isolate; paint-order: stroke; stroke: var(--paper); stroke-width: 4px; }
.net .heading { font-size: 14px; font-weight: 600; text-anchor: middle; }
.net .count { fill: var(--quiet); text-anchor: middle; }
.net path { fill: none; stroke: var(--plus); stroke-width: 1.3; opacity: .55; }
.net path.minus { stroke: var(--minus); stroke-dasharray: 4 3; }
.net:has(a:hover, a:focus) path { opacity: .1; }
.net:has(a) a:is(:hover, :focus) path { opacity: 1; stroke-width: 2; }
dl { display: grid; grid-template-columns: repeat(auto-fill, minmax(150px, 1fr)); gap: 8px; margin: 0; }
dl div { padding: 8px 12px; border-radius: 6px; background: var(--tint); }
dt { font-size: 12px; }
dd { margin: 0; font-size: 20px; font-weight: 600; }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(280px, 1fr)); gap: 16px 32px; margin: 20px 0; }
.profile { width: 100%; height: 64px; margin-top: 8px; fill: var(--plus); opacity: .7; }
search { position: sticky; top: 0; z-index: 1; display: flex; gap: 8px; padding: 10px 0; background: var(--paper); }
input, select { padding: 5px 10px; border: 1px solid var(--rule); border-radius: 6px; font: inherit; font-size: 16px;
  color: var(--ink); background: var(--paper); }
input::placeholder { color: var(--quiet); opacity: 1; }
input { flex: 1; min-width: 0; }
output { display: block; font-weight: 600; }
.searching .about { display: none; }
.searching h2 { margin: 16px 0 4px; }
summary { padding: 6px 0; font-size: 13px; cursor: pointer; }
article { display: grid; grid-template-columns: 200px 1fr; gap: 4px 20px; padding: 8px 0;
  border-top: 1px solid var(--rule); }
.more summary { padding: 4px 0; }
article:target { background: var(--tint); outline: 2px solid var(--plus); }
article header { display: flex; flex-wrap: wrap; justify-content: space-between; align-content: start; }
header b, header i { width: 100%; overflow-wrap: anywhere; }
.narrow svg > text:nth-of-type(-n + 2) { text-anchor: end; transform: translateX(35px); }
.narrow svg > text:nth-of-type(n + 3) { text-anchor: start; transform: translateX(-35px); }
header a, header span, header i, .reach p { font-size: 13px; text-decoration: none; }
meter { width: 100%; height: 4px; margin-top: 2px; appearance: none; background: var(--tint); }
meter::-webkit-meter-bar { height: 4px; border: 0; background: var(--tint); }
meter::-webkit-meter-optimum-value { background: var(--plus); }
meter::-moz-meter-bar { background: var(--plus); }
.chips { display: flex; flex-wrap: wrap; gap: 4px; align-content: start; margin: 0; padding: 0; list-style: none; }
.chips li { padding: 1px 8px; border-radius: 4px; background: var(--tint); font-size: 13px; }
.chips a { text-decoration-color: var(--quiet); }
.signed li { background: var(--plus-tint); }
.signed li::before { content: "+ "; color: var(--plus); font-weight: 600; }
.signed .minus { background: var(--minus-tint); }
.signed .minus::before { content: "− "; color: var(--minus); }
.hit, .signed .hit { background: var(--hit); font-weight: 600; }
.hit small { color: inherit; font-weight: 400; }
li.hit { outline: 2px solid var(--plus); }
li.minus.hit { outline: 2px dashed var(--minus); }
@media (max-width: 760px) {
  body { padding: 16px 16px 48px; }
  article { grid-template-columns: 1fr; }
}
@media (max-width: 860px) {
  .wide { display: none; }
  .narrow { display: block; }
  .narrow .net { width: 100%; max-width: 480px; }
}
`;
