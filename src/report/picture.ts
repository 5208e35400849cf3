/* A picture of the net, top layer on the left. It draws a bounded part, so it reads alike at any size. */

import { counted, whole } from "../format.js";
import { titleOf } from "../net/names.js";
import type { Layer, Net } from "../net/net.js";
import { byImportance, leadingEdges } from "./importance.js";
import { childName, html, type Markup } from "./markup.js";

/** More lines than these give cannot be followed by eye. */
const MAX_UNITS = 12;
const MAX_NODES = 36;
/** In pixels, but for the characters of a unit's and of a node's label. A narrow picture fits a phone. */
const SIZES = {
  wide: { width: 960, left: 130, right: 220, top: 58, row: 18, minStep: 140, unitLabel: 16, nodeLabel: 28 },
  narrow: { width: 340, left: 100, right: 140, top: 46, row: 18, minStep: 100, unitLabel: 12, nodeLabel: 18 },
};

/** Up to `limit` children, taken from each unit in turn, and placed near their parents. */
function childrenToDraw(layer: Layer, units: readonly number[], limit: number): number[] {
  const heaviestFirst = (a: number, b: number): number =>
    Math.abs(layer.weights[b]) - Math.abs(layer.weights[a]) || a - b;
  const lists = units.map((unit) =>
    leadingEdges(layer, unit)
      .sort(heaviestFirst)
      .map((edge) => layer.indices[edge]),
  );
  const chosenBy = new Map<number, number>();
  for (let turn = 0; chosenBy.size < limit && lists.some((list) => turn < list.length); turn++) {
    for (const [parent, list] of lists.entries()) {
      if (turn < list.length && chosenBy.size < limit && !chosenBy.has(list[turn]))
        chosenBy.set(list[turn], parent);
    }
  }
  return [...chosenBy].sort((a, b) => a[1] - b[1]).map(([node]) => node);
}

function shortened(label: string, most: number): string {
  const characters = [...label];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : label;
}

export function pictureOf(net: Net, shape: keyof typeof SIZES): Markup {
  const size = SIZES[shape];
  const layers = net.layers.toReversed();
  const depth = layers.length;
  const columns = [Array.from(byImportance(layers[0]).subarray(0, MAX_UNITS))];
  for (const [i, layer] of layers.entries()) {
    columns.push(childrenToDraw(layer, columns[i], i === depth - 1 ? MAX_NODES : 2 * MAX_UNITS));
  }
  const height = size.row * Math.max(...columns.map((column) => column.length));
  const step = Math.max(size.minStep, Math.floor((size.width - size.left - size.right) / depth));
  const x = (column: number): number => size.left + step * column;
  const y = (column: number, place: number): number =>
    Math.round(size.top + ((place + 0.5) * height) / columns[column].length);

  const unitAt = (column: number, unit: number, place: number): Markup => {
    const layer = layers[column];
    const [x1, y1, x2] = [x(column), y(column, place), x(column + 1)];
    const lines = leadingEdges(layer, unit).map((edge) => {
      const target = columns[column + 1].indexOf(layer.indices[edge]);
      if (target < 0) return false;
      const [middle, y2] = [(x1 + x2) / 2, y(column + 1, target)];
      const sign = layer.weights[edge] < 0 ? "minus" : "plus";
      return html`<path class="${sign}" d="M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2} ${y2}"/>`;
    });
    return html`<a href="#unit-${depth - 1 - column}-${unit}">${lines}<circle cx="${x1}" cy="${y1}" r="5"/>
      <text x="${x1 - 10}" y="${y1 + 4}" text-anchor="end">${shortened(titleOf(layer, unit), size.unitLabel)}</text></a>`;
  };
  const nodeAt = (node: number, place: number): Markup => {
    const name = childName(net, 0, node);
    return html`<g><title>${name}</title><circle cx="${x(depth)}" cy="${y(depth, place)}" r="3"/>
      <text x="${x(depth) + 10}" y="${y(depth, place) + 4}">${shortened(name, size.nodeLabel)}</text></g>`;
  };
  const headings = columns.map((shown, column) => {
    const [title, total, noun] =
      column < depth
        ? [`Layer ${depth - 1 - column}`, layers[column].units, "unit"]
        : ["Observed", net.layers[0].nodes, "node"];
    const part = shown.length < total ? `${whole(shown.length)} of ` : "";
    return html`<text class="heading" x="${x(column)}" y="18">${title}</text>
      <text class="count" x="${x(column)}" y="36">${part}${counted(total, noun)}</text>`;
  });

  const width = x(depth) + size.right;
  return html`<svg class="net" viewBox="0 0 ${width} ${size.top + height}" width="${width}"
    aria-label="The most important units and their children">${headings}
    ${layers.map((_, column) => columns[column].map((unit, place) => unitAt(column, unit, place)))}
    ${columns[depth].map(nodeAt)}</svg>`;
}
