import { badInput } from "../errors.js";
import { listed } from "../format.js";
import { binaryBatch } from "../matrix/batch.js";
import { listsFrom } from "../matrix/lists.js";
import { SamplesBuilder } from "../matrix/memory.js";
import type { Samples } from "../matrix/samples.js";
import { unknownColumns } from "../net/encode/columns.js";
import type { Net } from "../net/net.js";

/** One sample, as the names of the nodes that are on. In a net without names, as their numbers. */
export type Basket = readonly (string | number)[];

const nodesByName = new WeakMap<readonly string[], Map<string, number>>();

/** The node of that name, give or take the spaces around it. */
function nodeNamed({ labels, layers }: Net, name: string): number | undefined {
  if (labels === undefined) {
    return /^\s*\d+\s*$/.test(name) && Number(name) < layers[0].nodes ? Number(name) : undefined;
  }
  // A name as it stands comes last, so that it wins over another that is trimmed to it.
  const nodes =
    nodesByName.get(labels) ??
    new Map([
      ...labels.map((label, node) => [label.trim(), node] as const),
      ...labels.map((label, node) => [label, node] as const),
    ]);
  nodesByName.set(labels, nodes);
  return nodes.get(name) ?? nodes.get(name.trim());
}

export function isBasket(input: Samples | Basket): input is Basket {
  return Array.isArray(input);
}

/** The input as samples, and the names in it that the net has never seen. */
export function resolve(
  net: Net,
  input: Samples | Basket,
  warn?: (message: string) => void,
): { samples: Samples; unknown: string[] } {
  if (!isBasket(input)) {
    if (input?.origin === undefined)
      throw badInput("input", "expected an array of names, or what readSamples, toSamples or sample gives");
    return { samples: input, unknown: unknownColumns(net, input) };
  }
  const ones = new Set<number>();
  const unknown = new Set<string>();
  for (const [i, item] of input.entries()) {
    if (typeof item !== "string" && typeof item !== "number") {
      throw badInput("the basket", `item ${i + 1} is neither a name nor a number`);
    }
    const name = String(item);
    const node = nodeNamed(net, name);
    if (node !== undefined) ones.add(node);
    else if (name.trim() !== "") unknown.add(name.trim());
  }
  if (unknown.size > 0)
    warn?.(`the basket: ignored items that the model has never seen: ${listed([...unknown])}`);
  const { nodes } = net.layers[0];
  const builder = new SamplesBuilder({ columns: nodes, name: "the basket" });
  builder.append(binaryBatch(listsFrom([Int32Array.from(ones).sort()]), nodes));
  return { samples: builder.finish(), unknown: [...unknown] };
}
