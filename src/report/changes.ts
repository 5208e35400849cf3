/* What a net that was learned from an earlier one has added, changed and left unused, in words. */

import { counted, listed, whole } from "../format.js";
import { childNameOf, nameOf } from "../net/names.js";
import type { Net } from "../net/net.js";
import type { UnitChange } from "../net/report.js";
import { unitPhrase } from "./sentences.js";

/** The changed units of a layer that get a line each. */
const SHOWN = 10;

function nodesIn(net: Net, index: number, nodes: readonly number[]): string {
  return listed(nodes.map((node) => childNameOf(net, index, node) ?? node));
}

/** Such as `gained "wiki"; lost "fax"`. */
function changePhrase(net: Net, index: number, change: UnitChange): string {
  return (["gained", "lost", "reweighted"] as const)
    .filter((kind) => change[kind].length > 0)
    .map((kind) => `${kind} ${nodesIn(net, index, change[kind])}`)
    .join("; ");
}

function layerSentences(net: Net, index: number): string[] {
  const layer = net.layers[index];
  const { added, changed = [], unused = [], changedThresholds = [] } = net.report?.layers[index] ?? {};
  if (added === undefined) return [];
  const kept = counted(layer.units - added.length, "unit");
  const numbers = added.length > 1 ? `units ${added[0]} to ${added.at(-1)}` : `unit ${added[0]}`;
  const more = changed.length - SHOWN;
  return [
    `Layer ${index} keeps ${kept}, with ${whole(changed.length)} changed and ${whole(unused.length)} unused, and adds ${added.length > 0 ? numbers : "none"}.`,
    ...changed
      .slice(0, SHOWN)
      .map((own) => `Changed: ${unitPhrase(layer, own.unit)} ${changePhrase(net, index, own)}.`),
    more > 0 && `Changed: ${counted(more, "more unit")}, which --json lists.`,
    changedThresholds.length > 0 && `Changed: the thresholds of ${nodesIn(net, index, changedThresholds)}.`,
    unused.length > 0 && `Unused: ${listed(unused.map((unit) => nameOf(layer, unit) ?? unit))}.`,
  ].filter((sentence) => sentence !== false);
}

/** Nothing unless the net was learned with `from`. */
export function changeSentences(net: Net): string[] {
  const { addedColumns = [], absentColumns = [] } = net.report ?? {};
  return [
    ...(addedColumns.length > 0 ? [`New columns: ${listed(addedColumns)}.`] : []),
    ...(absentColumns.length > 0
      ? [`Columns that the samples lack keep their edges: ${listed(absentColumns)}.`]
      : []),
    ...net.layers
      .map((_, index) => layerSentences(net, index))
      .reverse()
      .flat(),
  ];
}

/** A few words for each unit of a layer that is new, changed or unused. */
export function changeMarks(net: Net, index: number): Map<number, string> {
  const { added = [], changed = [], unused = [] } = net.report?.layers[index] ?? {};
  return new Map([
    ...added.map((unit) => [unit, "new"] as const),
    ...changed.map((change) => [change.unit, changePhrase(net, index, change)] as const),
    ...unused.map((unit) => [unit, "unused in the latest samples"] as const),
  ]);
}
