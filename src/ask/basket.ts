import type { RunOptions } from "../engine/job.js";
import { badInput } from "../errors.js";
import { listed } from "../format.js";
import { toSamples } from "../io/to-samples.js";
import { binaryBatch } from "../matrix/batch.js";
import { listsFrom } from "../matrix/lists.js";
import { SamplesBuilder } from "../matrix/memory.js";
import type { Samples } from "../matrix/samples.js";
import type { Net } from "../net/net.js";

/** One sample, as the names of the nodes that are on. In a net without names, as their numbers. */
export type Basket = readonly (string | number)[];

/** What a question takes: samples, one basket, or many baskets of names. */
export type Input = Samples | Basket | readonly (readonly string[])[];

const BASKET = "the basket";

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

export function isBasket(input: Input): input is Basket {
  return Array.isArray(input) && !Array.isArray(input[0]);
}

export function warnOfUnknown(
  source: string,
  names: readonly string[],
  warn?: (message: string) => void,
): void {
  if (names.length > 0) warn?.(`${source}: the model has never seen ${listed(names)}`);
}

/** The nodes of these names, in order and each once, and the names that the net has never seen. */
export function lookUp(net: Net, names: Basket, source: string): { nodes: Int32Array; unknown: string[] } {
  const nodes = new Set<number>();
  const unknown = new Set<string>();
  for (const [i, item] of names.entries()) {
    if (typeof item !== "string" && typeof item !== "number") {
      throw badInput(source, `item ${i + 1} is neither a name nor a number`);
    }
    const name = String(item);
    const node = nodeNamed(net, name);
    if (node !== undefined) nodes.add(node);
    else if (name.trim() !== "") unknown.add(name.trim());
  }
  return { nodes: Int32Array.from(nodes).sort(), unknown: [...unknown] };
}

interface Resolved {
  readonly samples: Samples;
  /** If the input is one basket, its names that the net has never seen. */
  readonly unknown?: string[];
  /** One basket's `samples` have only the net's columns. These have one more for each unknown name. */
  readonly withUnknown?: Samples;
}

export async function resolve(net: Net, input: Input, run: RunOptions): Promise<Resolved> {
  if (isBasket(input)) {
    const { nodes: ones, unknown } = lookUp(net, input, BASKET);
    const [{ nodes }] = net.layers;
    const samples = oneRow(ones, nodes);
    if (unknown.length === 0) return { samples, unknown };
    const all = Int32Array.from([...ones, ...unknown.map((_, i) => nodes + i)]);
    return { samples, unknown, withUnknown: oneRow(all, nodes + unknown.length) };
  }
  const samples = Array.isArray(input) ? await manyBaskets(net, input, run) : (input as Samples);
  if (samples?.origin === undefined)
    throw badInput("input", "expected baskets of names, or what readSamples, toSamples or sample gives");
  return { samples };
}

async function manyBaskets(net: Net, baskets: unknown[], run: RunOptions): Promise<Samples> {
  const { engine, signal } = run;
  const samples = await toSamples(baskets as Parameters<typeof toSamples>[0], { engine, signal });
  if (samples.labels && !net.labels) throw badInput("the baskets", "have names, and the model has none");
  return samples;
}

function oneRow(ones: Int32Array, columns: number): Samples {
  const builder = new SamplesBuilder({ columns, name: BASKET });
  builder.append(binaryBatch(listsFrom([ones]), columns));
  return builder.finish();
}
