import type { Context } from "../engine/task.js";
import { type Batch, binaryBatch } from "../matrix/batch.js";
import { countRows, type Lists } from "../matrix/lists.js";
import { copyEdges, countVisits, gatherEdges, type Staged } from "./edges.js";
import { denseSums, sparseSums } from "./linear.js";
import type { Layer } from "./net.js";
import { scatterKernel, slicedKernel } from "./threshold.js";

/** From up to `BATCH_ROWS` codes, as ascending lists of active units, to the values of the nodes below. */
export type Decoder = (codes: Lists) => Batch;

/** Copying a layer with more edges and nodes than this costs a task more than gathering what its batches use. */
const MAX_RESIDENT = 2 ** 22;
/** What bit-sliced counters spend on an edge and on a node, in scatter-add's visits to an edge. */
const SLICED_COST = { edge: 0.25, node: 8 };
/** Sorting one edge's child into a sparse row costs about as much as writing and passing on this many cells. */
const CELLS_PER_SORTED_EDGE = 64;

/**
 * Runs one layer on this thread until the task ends. A threshold layer gives sparse batches, and so does a
 * logistic one, in its likeliest state. It allocates from the arena when it is made and leaves nothing there
 * per batch, so batches may be decoded inside `scoped`.
 */
export function layerDecoder(context: Context, layer: Layer): Decoder {
  const { arena } = context;
  const { nodes, indices } = layer;
  const resident = indices.length + nodes <= MAX_RESIDENT ? copyEdges(arena, layer) : undefined;
  const stage = (codes: Lists, visits: number): Staged =>
    resident === undefined && visits < indices.length
      ? gatherEdges(arena, layer, codes, visits)
      : { edges: resident ?? copyEdges(arena, layer), codes: arena.copyLists(codes) };
  if (layer.activation === "linear") {
    return (codes) =>
      arena.scoped(() => {
        const visits = countVisits(layer, codes);
        if (CELLS_PER_SORTED_EDGE * visits < countRows(codes) * nodes)
          return sparseSums(context, layer, codes, visits);
        return denseSums(context, stage(codes, visits), nodes);
      });
  }

  const scatter = scatterKernel(context, layer);
  const sliced = resident && slicedKernel(context, layer, resident);
  const slicedCost = SLICED_COST.edge * indices.length + SLICED_COST.node * nodes;
  return (codes) =>
    arena.scoped(() => {
      const visits = countVisits(layer, codes);
      const staged = stage(codes, visits);
      const on = visits > slicedCost ? sliced?.(staged.codes) : undefined;
      return binaryBatch(on ?? scatter(staged, visits), nodes);
    });
}

/** Runs codes of the last of `layers` down through all of them. */
export function stackDecoder(context: Context, layers: readonly Layer[]): Decoder {
  const [bottom, ...hidden] = layers.map((layer) => layerDecoder(context, layer));
  return (codes) => bottom(hidden.reduceRight((above, decode) => decode(above) as Lists, codes));
}
