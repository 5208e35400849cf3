/* A layer's part of the page: its figures, what it leaves unexplained, and its units. */

import { counted, percent, rough, whole } from "../format.js";
import type { Layer, Net } from "../net/net.js";
import { byImportance, importanceOf } from "./importance.js";
import { html, type Markup } from "./markup.js";
import { thresholdsSentence } from "./sentences.js";
import { unexplained } from "./unexplained.js";
import { unitList } from "./units.js";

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

export function* layerSection(net: Net, index: number): Generator<Markup> {
  const layer = net.layers[index];
  const order = byImportance(layer);
  const below = index > 0 ? `the units of layer ${index - 1}` : counted(layer.nodes, "observed node");
  const thresholds = thresholdsSentence(layer);
  yield html`<section id="layer-${index}" class="${layer.activation}">
    <h2>Layer ${index} <span class="quiet">${layer.activation}${layer.exact && ", exact"}, over ${below}</span></h2>
    <output></output><div class="ranked"></div><div class="about">${figures(net, index)}${thresholds && html`<p class="quiet">${thresholds}</p>`}
    <div class="pair">${unexplained(net, index)}${layer.units > 0 && profile(layer, order)}</div>
    ${layer.units > 0 && html`<h3>Units and their children</h3>`}</div>`;
  yield* unitList(net, index, order);
  yield html`</section>`;
}
