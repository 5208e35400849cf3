import type { TopLevelSpec } from "vega-lite";
import { html, Markup } from "../../report/markup.js";
import type { Summary } from "../statistics/summary.js";
import { type SettingName, variedIn } from "../sweep.js";
import type { Figure } from "./figure.js";
import { STYLE } from "./style.js";
import {
  exponentRows,
  failureLines,
  layerRows,
  numberText,
  pointRows,
  settingsText,
  successText,
} from "./words.js";

export interface Drawn extends Pick<Figure, "name" | "title" | "caption"> {
  readonly spec: TopLevelSpec;
  readonly svg: string;
  /** The same chart laid out for a phone. */
  readonly narrowSvg: string;
}

const TERMS = [
  [
    "n, d, ρ",
    "The number of observed nodes, a unit's mean number of children, and the share of top units that fire.",
  ],
  [
    "Need",
    "The fewest samples with which the learner succeeds in a trial. The table has the counts by which half, and nine in ten, of the trials do.",
  ],
  [
    "Witness floor",
    "The fewest samples that show all that success asks for. A learner can do better only by guessing. The table has the median.",
  ],
  [
    "Need / floor",
    "The median over the trials of each one's need divided by its own floor. At 1, no sample is wasted.",
  ],
  [
    "Paper's bound",
    "The samples that Arora, Bhaskara, Ge and Ma prove enough, with 1 for the constant that they leave open: ln n / ρ² for ±1 weights, ln n / ρ for the positive edges of one layer, ln² n / ρ² for a linear layer, and n³ ℓ² ln n / η² for ℓ layers of real weights and an agreement of 1 − η. Compare its slope, not its height.",
  ],
];

/** `index.html`. It has no script and loads nothing. A sweep that has not ended has no figures yet. */
export function page(summary: Summary, figures: readonly Drawn[] | undefined): string {
  const title = summary.sweep.title ?? "Sample complexity";
  return html`<!doctype html>
    <html lang="en">
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
    <title>${title}</title>
    <style>${new Markup(STYLE)}</style>
    <h1>${title}</h1>
    ${figures === undefined && unfinished(summary)}
    ${facts(summary)}
    ${failures(failureLines(summary))}
    <h2>Samples needed</h2>
    ${table(pointRows(summary))}
    <p class="note">Parentheses hold 95% confidence intervals. An end is left out where the trials are too few to
    give it, or where it lies past the most samples tried.</p>
    <div class="note">${definitions(TERMS)}</div>
    ${summary.points.some(({ layers }) => layers.length > 0) && layers(summary)}
    ${summary.exponents.length > 0 && exponents(summary)}
    ${figures?.map(figure)}
    </html>
    `.text;
}

function unfinished({ sweep, points }: Summary): Markup {
  const all = sweep.trials * points.length;
  const run = points.reduce((left, { pending }) => left - pending, all);
  return html`<p><strong>This sweep has not ended: ${numberText(run)} of ${numberText(all)} trials have run.</strong>
    The same command goes on from here, and draws the charts.</p>`;
}

function definitions(entries: readonly string[][]): Markup {
  return html`<dl>${entries.map(([name, text]) => html`<dt>${name}</dt><dd>${text}</dd>`)}</dl>`;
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
    [
      "Time",
      sweep.maxSeconds
        ? `a run is stopped after ${sweep.maxSeconds} s, which leaves its trial's need unknown`
        : "",
    ],
    ["Trials", `${numberText(sweep.trials)} per point, from seed ${sweep.seed}`],
  ].filter(([, text]) => text !== "");
  return definitions(entries);
}

function failures(lines: readonly string[]): Markup | undefined {
  if (lines.length === 0) return undefined;
  return html`<h2>Failed trials</h2>
    <ul>${lines.map((line) => html`<li>${line}</li>`)}</ul>
    <p class="note">The figures below leave them out. The same command tries them again.</p>`;
}

function layers(summary: Summary): Markup {
  return html`<h2>Errors per layer</h2>
    ${table(layerRows(summary))}
    <p class="note">Means over each trial's largest run that failed, so they show which layer holds the learner
    back. Layer 0 feeds the observed nodes.</p>`;
}

function exponents(summary: Summary): Markup {
  return html`<h2>Exponents</h2>
    ${table(exponentRows(summary.exponents))}
    <p class="note">Each is the slope of a least-squares fit on log axes, with a 95% bootstrap interval. The
    paper's bound is fitted at the same points, so its logarithm shows as a small exponent of n.</p>`;
}

function table([headings, ...rows]: readonly string[][]): Markup {
  const cell = (text: string, i: number): Markup => html`<td data-heading="${headings[i]}">${text}</td>`;
  return html`<div class="table"><table>
    <thead><tr>${headings.map((heading) => html`<th>${heading}</th>`)}</tr></thead>
    <tbody>${rows.map((cells) => html`<tr>${cells.map(cell)}</tr>`)}</tbody>
    </table></div>`;
}

function figure({ name, title, caption, svg, narrowSvg }: Drawn): Markup {
  // Each image numbers its gradients from 0, and one that is hidden can't lend its own.
  const narrow = narrowSvg.replace(/(?<= id="|="url\(#)/g, "narrow-");
  return html`<h2>${title}</h2>
    <figure id="${name}">
    <div class="wide">${new Markup(svg)}</div>
    <div class="narrow">${new Markup(narrow)}</div>
    <figcaption>${caption} <a href="${name}.svg">SVG</a>, <a href="${name}.vl.json">Vega-Lite</a></figcaption>
    </figure>`;
}
