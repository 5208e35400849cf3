/* A layer's list of units on the page. The search in script.ts reads the first text of each chip as its name. */

import { counted, percent, rough, whole } from "../format.js";
import { edgesInOrder } from "../net/edges.js";
import { nameOf } from "../net/names.js";
import type { Net } from "../net/net.js";
import { changeMarks } from "./changes.js";
import { leadingEdges } from "./importance.js";
import { childLink, chipList, html, type Markup } from "./markup.js";
import { reachOf } from "./reach.js";
import { thresholdMark } from "./sentences.js";

/** A browser slows down past about this much. */
const MAX_LISTED = { units: 20_000, chips: 1_000_000 };
/** Later groups start folded, and so cost a browser no layout. */
const GROUP = { first: 50, later: 500 };
/** The observed nodes of an upper unit that are shown at first. */
const REACH_SHOWN = 16;

function chip(label: Markup, value: number, figures: string): Markup {
  const small = figures !== "" && html` <small>${figures}</small>`;
  return value < 0 ? html`<li class="minus">${label}${small}` : html`<li>${label}${small}`;
}

function childChips(net: Net, index: number, edges: Iterable<number>): Markup[] {
  const layer = net.layers[index];
  return Array.from(edges, (edge) => {
    const weight = layer.weights[edge];
    const node = layer.indices[edge];
    const weighed = layer.activation === "logistic" || Math.abs(weight) !== 1;
    const figures = `${weighed ? rough(Math.abs(weight)) : ""}${thresholdMark(layer, node)}`.trim();
    return chip(childLink(net, index, node), weight, figures);
  });
}

function reachChips(net: Net, reach: readonly [number, number][]): Markup[] {
  const format = { threshold: () => "", logistic: percent, linear: rough }[net.layers[0].activation];
  return reach.map(([node, change]) => chip(childLink(net, 0, node), change, format(Math.abs(change))));
}

/** The rows of the units in `order`, as many as a page can hold. */
function* unitRows(net: Net, index: number, order: Int32Array): Generator<Markup> {
  const layer = net.layers[index];
  const topRate = layer.rates?.reduce((most, rate) => Math.max(most, rate), 0) ?? 0;
  const reach = index > 0 ? reachOf(net.layers.slice(0, index + 1)) : undefined;
  const marks = changeMarks(net, index);
  const doubtful = new Set(net.report?.layers[index]?.doubtful);
  let chips = 0;
  for (const unit of order.subarray(0, MAX_LISTED.units)) {
    if (chips >= MAX_LISTED.chips) return;
    const name = nameOf(layer, unit);
    const mark = marks.get(unit);
    const rate = layer.rates?.[unit];
    const leading = leadingEdges(layer, unit);
    const children = childChips(net, index, new Set([...leading, ...edgesInOrder(layer, unit)]));
    const observed = reach && reachChips(net, reach(unit));
    chips += children.length + (observed?.length ?? 0);
    const firing =
      rate !== undefined &&
      html`<span>on in ${percent(rate)}</span><meter max="${rough(topRate)}" value="${rough(rate)}"></meter>`;
    const alone =
      observed &&
      html`<div class="reach"><p>On its own, it sets ${counted(observed.length, "observed node")}${observed.length > 0 ? ":" : "."}</p>
        ${chipList(observed, REACH_SHOWN)}</div>`;
    yield html`<article id="unit-${index}-${unit}"><header><b>${name ?? `unit ${unit}`}</b>
      <a href="#unit-${index}-${unit}">layer ${index}${name !== undefined && `, unit ${unit}`}</a>${firing}${mark && html`<i>${mark}</i>`}${doubtful.has(unit) && html`<i>doubtful</i>`}</header>
      <div class="signed"><div class="children">${chipList(children, leading.length)}</div>${alone}</div></article>`;
  }
}

export function* unitList(net: Net, index: number, order: Int32Array): Generator<Markup> {
  const rows = [...unitRows(net, index, order)];
  for (let start = 0, end = 0; start < rows.length; start = end) {
    end = Math.min(rows.length, start === 0 ? GROUP.first : start - (start % GROUP.later) + GROUP.later);
    yield html`<details class="group"${start === 0 && " open"}>
      <summary>By importance, ${whole(start + 1)} to ${whole(end)}</summary>${rows.slice(start, end)}</details>`;
  }
  if (rows.length < order.length) {
    yield html`<p class="quiet">This page leaves out the last ${counted(order.length - rows.length, "unit")}.
      <code>cofire show --edges</code> lists them all.</p>`;
  }
}
