/** The style of a sweep's page. The charts are drawn for paper, so the dark theme repaints their inks by value. */
export const STYLE = `
:root { color-scheme: light dark; --ink: #1a1a1a; --faint: #555; --rule: #e4e4e4; --paper: white; --link: #0072b2 }
body { max-width: 58rem; margin: 2.5rem auto; padding: 0 1rem; font: 16px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper); overflow-wrap: break-word }
h1 { font-size: 1.7rem; line-height: 1.2 }
h2 { font-size: 1.15rem; margin: 2.4rem 0 0.6rem }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 0.15rem 1rem }
dt, figcaption, .note { color: var(--faint) }
.note dt { color: var(--ink) }
dd, figure { margin: 0 }
figcaption, .note { font-size: 0.875rem; max-width: 46rem }
svg { max-width: 100%; height: auto }
a { color: var(--link); white-space: nowrap }
.table { overflow-x: auto }
table { border-collapse: collapse; border-block: 1.5px solid; font-size: 0.875rem; font-variant-numeric: tabular-nums }
th { border-bottom: 1px solid; font-weight: 600 }
th, td { padding: 0.25rem 0.5rem; text-align: right; vertical-align: bottom }
:is(th, td):first-child { text-align: left }
.narrow { display: none }
@media screen and (max-width: 44rem) {
  body { margin-block: 1.25rem }
  .wide, thead, td:empty { display: none }
  .narrow, .note dl, table, tbody, tr { display: block }
  .note dd { margin-bottom: 0.5rem }
  tr { padding-block: 0.4rem }
  tr + tr { border-top: 1px solid var(--rule) }
  td:not(:empty) { display: flex; justify-content: space-between; gap: 1rem; padding: 0; text-align: right }
  td::before { content: attr(data-heading); color: var(--faint); white-space: nowrap }
}
@media screen and (prefers-color-scheme: dark) {
  :root { --ink: #e8e8e8; --faint: #b0b0b0; --rule: #363636; --paper: #161616; --link: #56b4e9 }
  [fill="white"] { fill: var(--paper) }
  [stroke="white"] { stroke: var(--paper) }
  [fill="#000"], [fill="#000000"] { fill: var(--ink) }
  [stroke="#000000"], [stroke="#333"] { stroke: var(--ink) }
  [stroke="#555"] { stroke: var(--faint) }
  [stroke="#ececec"] { stroke: var(--rule) }
  [stroke="#0072b2"] { stroke: #2f96d8 }
  [fill="#0072b2"] { fill: #2f96d8 }
}
`;
