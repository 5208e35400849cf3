import { html, Markup } from "../../report/markup.js";
import type { Summary } from "../statistics/summary.js";
import { type SettingName, variedIn } from "../sweep.js";
import type { Figure } from "./figure.js";
import { exponentRows, failureLines, numberText, pointRows, settingsText, successText } from "./words.js";

export type Drawn = Figure & { readonly svg: string };

const STYLE = `
body { max-width: 58rem; margin: 2.5rem auto; padding: 0 1rem; font: 16px/1.5 system-ui, sans-serif; color: #1a1a1a; background: white }
h1 { font-size: 1.7rem; line-height: 1.2; overflow-wrap: anywhere }
h2 { font-size: 1.15rem; margin: 2.4rem 0 0.6rem }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 0.15rem 1rem }
dt, figcaption, .note { color: #555 }
dd, figure { margin: 0 }
figcaption, .note { font-size: 0.875rem; max-width: 46rem }
svg { max-width: 100%; height: auto }
a { color: #0072b2 }
.table { overflow-x: auto }
table { border-collapse: collapse; border-block: 1.5px solid; font-size: 0.875rem; font-variant-numeric: tabular-nums }
th { border-bottom: 1px solid; font-weight: 600 }
th, td { padding: 0.25rem 0.5rem; text-align: right; vertical-align: bottom }
td { white-space: nowrap }
:is(th, td):first-child { text-align: left }
`;

/** `index.html`. It has no script and loads nothing. */
export function page(summary: Summary, figures: readonly Drawn[]): string {
  const title = summary.sweep.title ?? "Sample complexity";
  return html`<!doctype html>
    <html lang="en">
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
    <title>${title}</title>
    <style>${new Markup(STYLE)}</style>
    <h1>${title}</h1>
    ${facts(summary)}
    ${failures(failureLines(summary))}
    <h2>Samples needed</h2>
    ${table(pointRows(summary))}
    <p class="note">Parentheses hold 95% confidence intervals. A question mark is an end that the trials are too
    few to give, or that lies past the most samples tried. A dash is a value past that count, or one that is not
    known. The witness floor is the median count at which the samples have shown all that success asks for.</p>
    ${summary.exponents.length > 0 && exponents(summary)}
    ${figures.map(figure)}
    </html>
    `.text;
}

function facts({ sweep }: Summary): Markup {
  const varied = variedIn(sweep);
  const fixed = (Object.keys(sweep.family) as SettingName[]).filter((name) => !varied.includes(name));
  const counts =
    sweep.samples?.map(numberText).join("; ") ?? `searched, up to ${numberText(sweep.maxSamples)}`;
  const entries = [
    ["Family", settingsText(sweep.family, fixed)],
    ["Varied", varied.join(", ")],
    ["Success", successText(sweep.success)],
    ["Samples", counts],
    ["Trials", `${numberText(sweep.trials)} per point, from seed ${sweep.seed}`],
  ].filter(([, text]) => text !== "");
  return html`<dl>${entries.map(([name, text]) => html`<dt>${name}</dt><dd>${text}</dd>`)}</dl>`;
}

function failures(lines: readonly string[]): Markup | undefined {
  if (lines.length === 0) return undefined;
  return html`<h2>Failed trials</h2>
    <ul>${lines.map((line) => html`<li>${line}</li>`)}</ul>
    <p class="note">The figures below leave them out.</p>`;
}

function exponents(summary: Summary): Markup {
  return html`<h2>Exponents</h2>
    ${table(exponentRows(summary.exponents))}
    <p class="note">Each is the slope of a least-squares fit on log axes, with a 95% bootstrap interval. The
    paper's bound is fitted at the same points, so its logarithm shows as a small exponent of n.</p>`;
}

function table([headings, ...rows]: readonly string[][]): Markup {
  return html`<div class="table"><table>
    <thead><tr>${headings.map((heading) => html`<th>${heading}</th>`)}</tr></thead>
    <tbody>${rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
    </table></div>`;
}

function figure({ name, title, caption, svg }: Drawn): Markup {
  return html`<h2>${title}</h2>
    <figure id="${name}">${new Markup(svg)}
    <figcaption>${caption} <a href="${name}.svg">${name}.svg</a></figcaption></figure>`;
}
