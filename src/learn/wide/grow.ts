/* From the rows of a frequent pair to the children of the unit behind it. */

import { type Context, defineTask, type Range } from "../../engine/task.js";
import { countItems, countRows, type Lists, ListsBuilder, rowOf } from "../../matrix/lists.js";
import { MISS_ROWS, nodeOf } from "../../net/encode/cells.js";
import { BitRows, suitsBits } from "../../stats/counts/bit-rows.js";
import { Repeats } from "../../stats/counts/repeats.js";
import { WIDE } from "../threshold/settings.js";
import { barsOf, type Ones } from "./pairs.js";

/** The rows that show a third child, and those of the three that show all. One word holds a bit for each. */
const ROWS = { pair: 32, triple: 16 };

/** The nodes that most of some rows share, ascending. */
type Grow = (rows: Int32Array) => number[];

interface GrowInput extends Ones, Range {
  readonly key: string;
  /** Per frequent pair its rows, and per node its parents from earlier rounds. */
  readonly uses: Lists;
  readonly parents: Lists;
  readonly units: number;
  /** What each of those rounds gave the samples. */
  readonly codes: readonly Lists[];
}

/** Where rows are sparse, nearly all of a frequent pair's are its unit's. */
function fromPair(ones: Ones, repeats: Repeats): Grow {
  const { enough, needed } = barsOf(ones);
  return (all) => {
    for (let count = enough; ; count *= 2) {
      const own = all.subarray(0, count);
      const common = repeats.among(ones.rows, own, needed[own.length]);
      // Where a child only just passes, others may just have failed.
      const isClose = common.length < WIDE.fewestChildren || repeats.counts.includes(needed[own.length]);
      if (!isClose || count >= all.length || count > 2 * enough || 2 * count >= needed.length)
        return common.map(nodeOf);
    }
  };
}

/** In denser ones, half may be chance, or another parent's. A third child leaves those out. */
function fromTriple(context: Context, ones: Ones): Grow {
  const { arena } = context;
  const { needed, beyondChance } = barsOf(ones);
  const bits = new BitRows(context, ones.rows, ones.nodes, { most: ROWS.pair, shift: Math.log2(MISS_ROWS) });
  const [rows, pairs] = [ROWS.pair, 2 * ones.nodes].map((length) => arena.uninitialized(Int32Array, length));
  const [third, mask] = [1, 1].map((length) => arena.zeros(Int32Array, length));
  return (all) => {
    const length = Math.min(all.length, ROWS.pair);
    for (let i = 0; i < length; i++) rows[i] = all[i];
    let [most, full] = [0, 0];
    for (let i = 2 * bits.frequent(rows, length, beyondChance[length], pairs) - 2; i >= 0; i -= 2) {
      // The pair itself is on in all.
      if (pairs[i + 1] <= most || (pairs[i + 1] === length && full++ < 2)) continue;
      third[0] = pairs[i];
      most = pairs[i + 1];
    }
    if (most === 0) return [];
    bits.pick(rows.subarray(0, length), third, mask, 4);
    let kept = 0;
    for (let i = 0; i < length && kept < ROWS.triple; i++) if ((mask[0] >>> i) & 1) rows[kept++] = rows[i];
    const children: number[] = [];
    for (let i = 0, found = bits.frequent(rows, kept, needed[kept], pairs); i < found; i++)
      children.push(pairs[2 * i]);
    return children;
  };
}

/** Per pair, the children of a new unit, or else the earlier unit that has most of them, or neither: an empty row and −1. */
export const growTask = defineTask(
  "wide.grow",
  (input: GrowInput, context: Context): { finds: Lists; known: Int32Array } => {
    const { key, rows, nodes, uses, parents, units, codes, start, end } = input;
    const { repeats, grow } = context.keep(key, () => {
      const repeats = new Repeats(context, Math.max(MISS_ROWS * nodes, units));
      const isDense = suitsBits(countItems(rows), countRows(rows) * nodes);
      return { repeats, grow: isDense ? fromTriple(context, input) : fromPair(input, repeats) };
    });
    const finds = new ListsBuilder();
    const known = new Int32Array(end - start).fill(-1);
    for (let i = 0; i < known.length; i++) {
      const own = rowOf(uses, start + i);
      const probes = own.subarray(0, WIDE.hosted.rows);
      // These are children that an earlier unit lacks, and that its refit will give it.
      const isHosted = codes.some(
        (code) => repeats.among(code, probes, Math.ceil(WIDE.hosted.share * probes.length)).length > 0,
      );
      const children = isHosted ? [] : grow(own);
      if (children.length >= WIDE.fewestChildren) {
        if (countItems(parents) > 0)
          known[i] = repeats.among(parents, children, (children.length >> 1) + 1)[0] ?? -1;
        for (let k = 0; known[i] < 0 && k < children.length; k++) finds.push(children[k]);
      }
      finds.endRow();
    }
    return { finds: finds.finish(), known };
  },
);
