/* What a layer leaves unexplained, for its part of the page. */

import { counted, percent, rough, whole } from "../format.js";
import { descending } from "../matrix/order.js";
import { chanceOn } from "../net/logistic/sampler.js";
import type { Net } from "../net/net.js";
import type { Census } from "../net/report.js";
import { childLink, chipList, html, type Markup } from "./markup.js";

const WORST_NODES = 12;
const MAX_ORPHANS = 2000;

function censusSentence({ samples, inexact, ones, unexplained, missing }: Census, all: number): string {
  const which = samples < all ? `the first ${counted(samples, "sample")}` : counted(samples, "sample");
  if (inexact === 0) return `Nothing in ${which}.`;
  const zeros = missing > 0 ? `, and ${counted(missing, "zero")} where the units give a 1` : "";
  return `${whole(unexplained)} of ${counted(ones, "one")}${zeros}, in ${whole(inexact)} of ${which}.`;
}

function summary({ layers, report }: Net, index: number): string {
  const { activation } = layers[index];
  const learned = report?.layers[index];
  if (report === undefined || learned === undefined) return "The model has no report on how well it fits.";
  if (learned.census) return censusSentence(learned.census, report.samples);
  const share = `${percent(1 - learned.explainedShare)} of the ${activation === "linear" ? "variance" : "ones"}.`;
  if (activation === "logistic")
    return `${share} A logistic layer gives each node a chance of being on, and is not meant to reproduce samples exactly.`;
  if (learned.exactShare === 1) return "Nothing: every sample is reproduced.";
  return `${share} ${percent(1 - learned.exactShare)} of the samples differ from what their codes give.`;
}

/** The nodes that the layer explains worst, each with its figure, and what those figures are. */
function worstNodes({ layers, report }: Net, index: number): [string, [number, string][]] {
  const layer = layers[index];
  const { activation, nodes, noise } = layer;
  const learned = report?.layers[index];
  const largest = (size: (node: number) => number, format: typeof rough): [number, string][] =>
    Array.from(descending(nodes, size).subarray(0, WORST_NODES))
      .filter((node) => size(node) > 0)
      .map((node) => [node, format(size(node))]);
  if (activation === "logistic")
    return ["The highest chances with no unit on", largest((node) => chanceOn(layer, node, 0), percent)];
  if (activation === "linear" && noise && learned?.exactShare !== 1)
    return ["The largest deviations of the residual", largest((node) => noise[node], rough)];
  const { worst = [], unexplained = 0 } = learned?.census ?? {};
  const part = worst.reduce((sum, { count }) => sum + count, 0) < unexplained ? "The most" : "The";
  return [`${part} unexplained ones, by node`, worst.map(({ node, count }) => [node, whole(count)])];
}

function orphans(net: Net, index: number): Markup | false {
  const { nodes, indices } = net.layers[index];
  const reached = new Uint8Array(nodes);
  for (const node of indices) reached[node] = 1;
  const alone = [...reached.keys()].filter((node) => !reached[node]);
  const chips = alone.slice(0, MAX_ORPHANS).map((node) => html`<li>${childLink(net, index, node)}`);
  return (
    alone.length > 0 &&
    html`<div class="orphans"><p>Without any parent, ${counted(alone.length, index > 0 ? "unit" : "node")}${alone.length > MAX_ORPHANS && `, of which the first ${whole(MAX_ORPHANS)}`}:</p>
      ${chipList(chips, WORST_NODES)}</div>`
  );
}

export function unexplained(net: Net, index: number): Markup {
  const [heading, worst] = worstNodes(net, index);
  const chips = worst.map(
    ([node, figure]) => html`<li>${childLink(net, index, node)} <small>${figure}</small>`,
  );
  return html`<div class="left"><h3>Left unexplained</h3><p>${summary(net, index)}</p>
    ${chips.length > 0 && html`<div class="worst"><p>${heading}:</p>${chipList(chips, WORST_NODES)}</div>`}
    ${orphans(net, index)}</div>`;
}
