/* A layer's part of the page: its figures, what it leaves unexplained, and its units. */

import { counted, percent, rough, whole } from "../format.js";
import { rowLength } from "../matrix/lists.js";
import { edgesInOrder } from "../net/edges.js";
import { CLASSES, IDLE } from "../net/encode/cells.js";
import { chanceOn } from "../net/logistic/sampler.js";
import type { Layer, Net } from "../net/net.js";
import { byImportance, importanceOf, leadingEdges } from "./importance.js";
import { childName, html, type Markup } from "./markup.js";
import { thresholdMark, thresholdsSentence } from "./sentences.js";

/** A browser slows down past about this much. */
const MAX_LISTED = { units: 20_000, edges: 1_000_000 };
/** Later groups start folded, and so cost a browser no layout. */
const GROUP = { first: 50, later: 500 };
const UNEXPLAINED_NODES = 12;
const BARS = 100;

function figures({ layers, report }: Net, index: number): Markup {
  const { units, indices, weights, activation } = layers[index];
  const learned = report?.layers[index];
  const entries = [
    ["units", whole(units)],
    ["edges", whole(indices.length)],
    ["negative edges", whole(weights.reduce((count, weight) => count + Number(weight < 0), 0))],
    ...(learned
      ? [
          ["units on per sample", rough(learned.meanActive)],
          ...(activation === "logistic" ? [] : [["samples reproduced", percent(learned.exactShare)]]),
          [
            activation === "linear" ? "variance explained" : "ones explained",
            percent(learned.explainedShare),
          ],
        ]
      : []),
  ];
  return html`<dl>${entries.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
}

/** The nodes that the layer explains worst, with their figures. */
function worstNodes(net: Net, index: number): Markup | false {
  const layer = net.layers[index];
  const { nodes, noise, activation } = layer;
  if (noise === undefined && activation !== "logistic") return false;
  const linear = activation === "linear";
  const error = (node: number): number =>
    noise?.[linear ? node : CLASSES * node + IDLE] ?? chanceOn(layer, node, 0);
  // The rates are smoothed, so a node that never erred still has a fraction of an error.
  const floor = linear ? 0 : 1 / (net.report?.samples ?? Number.POSITIVE_INFINITY);
  const worst = Array.from({ length: nodes }, (_, node) => node)
    .filter((node) => error(node) > floor)
    .sort((a, b) => error(b) - error(a))
    .slice(0, UNEXPLAINED_NODES);
  if (worst.length === 0) return false;
  const items = worst.map(
    (node) =>
      html`<li>${childName(net, index, node)} <small>${(linear ? rough : percent)(error(node))}</small>`,
  );
  return html`<p>${linear ? "The largest deviations of the residual" : "Most often on with no unit to turn them on"}:</p>
    <ul class="chips">${items}</ul>`;
}

function unexplained(net: Net, index: number): Markup {
  const { nodes, indices, activation } = net.layers[index];
  const learned = net.report?.layers[index];
  const reached = new Uint8Array(nodes);
  for (const node of indices) reached[node] = 1;
  const orphans = nodes - reached.reduce((sum, bit) => sum + bit, 0);
  const measure = activation === "linear" ? "variance" : "ones";
  const logistic = activation === "logistic";
  const perfect = !logistic && learned?.exactShare === 1;
  const share = learned && `${percent(1 - learned.explainedShare)} of the ${measure}.`;
  const samples = logistic
    ? "A logistic layer gives each node a chance of being on, and is not meant to reproduce samples exactly."
    : learned && `${percent(1 - learned.exactShare)} of the samples differ from what their codes give.`;
  const summary = perfect
    ? "Nothing: every sample is reproduced."
    : [share ?? "The model has no report on how well it fits.", samples].filter(Boolean).join(" ");
  return html`<div><h3>Left unexplained</h3>
    <p>${summary} ${orphans > 0 && `Without any parent: ${counted(orphans, "node")}.`}</p>
    ${!perfect && worstNodes(net, index)}</div>`;
}

/** The importance of all the units, in at most `BARS` bars. */
function profile(layer: Layer, order: Int32Array): Markup {
  const count = Math.min(BARS, order.length);
  const means = Array.from({ length: count }, (_, bar) => {
    const units = order.subarray((bar * order.length) / count, ((bar + 1) * order.length) / count);
    return units.reduce((sum, unit) => sum + importanceOf(layer, unit), 0) / units.length;
  });
  const bars = means.map((mean, bar) => {
    const height = (mean / (means[0] || 1)).toFixed(3);
    return html`<rect x="${bar + 0.1}" y="-${height}" width="0.8" height="${height}"/>`;
  });
  const children =
    layer.activation === "logistic"
      ? "how far it moves its children's chances in all"
      : "its number of children";
  return html`<div><h3>Importance, over all ${counted(layer.units, "unit")}</h3>
    <svg class="profile" viewBox="0 -1 ${count} 1" preserveAspectRatio="none" aria-hidden="true">${bars}</svg>
    <p class="quiet">A unit's importance is ${children}${layer.rates && ", times how often it fires"}.</p></div>`;
}

function unitRow(net: Net, index: number, unit: number, topRate: number): Markup {
  const layer = net.layers[index];
  const rate = layer.rates?.[unit];
  const chip = (edge: number): Markup => {
    const weight = layer.weights[edge];
    const node = layer.indices[edge];
    const name = childName(net, index, node);
    const label = index > 0 ? html`<a href="#unit-${index - 1}-${node}">${name}</a>` : name;
    const weighed = layer.activation === "logistic" || Math.abs(weight) !== 1;
    const figures = `${weighed ? rough(Math.abs(weight)) : ""}${thresholdMark(layer, node)}`.trim();
    const small = figures !== "" && html` <small>${figures}</small>`;
    return weight < 0 ? html`<li class="minus">${label}${small}` : html`<li>${label}${small}`;
  };
  const leading = leadingEdges(layer, unit);
  const rest =
    leading.length < rowLength(layer, unit)
      ? edgesInOrder(layer, unit).filter((edge) => !leading.includes(edge))
      : [];
  const folded =
    rest.length > 0 &&
    html`<details><summary>and ${whole(rest.length)} more</summary><ul class="chips signed">${rest.map(chip)}</ul></details>`;
  const firing =
    rate !== undefined &&
    html`<span>on in ${percent(rate)}</span><meter max="${rough(topRate)}" value="${rough(rate)}"></meter>`;
  return html`<article id="unit-${index}-${unit}"><header><b>unit ${unit}</b>${firing}</header>
    <ul class="chips signed">${leading.map(chip)}</ul>${folded}</article>`;
}

function* unitList(net: Net, index: number, order: Int32Array): Generator<Markup> {
  const layer = net.layers[index];
  const topRate = layer.rates?.reduce((most, rate) => Math.max(most, rate), 0) ?? 0;
  let listed = 0;
  for (
    let edges = 0;
    listed < Math.min(layer.units, MAX_LISTED.units) && edges < MAX_LISTED.edges;
    listed++
  ) {
    edges += rowLength(layer, order[listed]);
  }
  for (let start = 0, end = 0; start < listed; start = end) {
    end = Math.min(listed, start === 0 ? GROUP.first : start - (start % GROUP.later) + GROUP.later);
    const rows = Array.from(order.subarray(start, end), (unit) => unitRow(net, index, unit, topRate));
    yield html`<details${start === 0 && " open"}>
      <summary>By importance, ${whole(start + 1)} to ${whole(end)}</summary>${rows}</details>`;
  }
  if (listed < layer.units) {
    yield html`<p class="quiet">This page leaves out the last ${counted(layer.units - listed, "unit")}.
      <code>cofire show --edges</code> lists them all.</p>`;
  }
}

export function* layerSection(net: Net, index: number): Generator<Markup> {
  const layer = net.layers[index];
  const order = byImportance(layer);
  const below = index > 0 ? `the units of layer ${index - 1}` : counted(layer.nodes, "observed node");
  const thresholds = thresholdsSentence(layer);
  yield html`<section id="layer-${index}">
    <h2>Layer ${index} <span class="quiet">${layer.activation}${layer.exact && ", exact"}, over ${below}</span></h2>
    ${figures(net, index)}${thresholds && html`<p class="quiet">${thresholds}</p>`}
    <div class="pair">${unexplained(net, index)}${layer.units > 0 && profile(layer, order)}</div>`;
  if (layer.units > 0) {
    yield html`<div class="find"><h3>Units and their children</h3><output></output>
      <input type="search" placeholder="Find a child" aria-label="Find a child in layer ${index}"></div>`;
    yield* unitList(net, index, order);
  }
  yield html`</section>`;
}
