import { expect, test } from "vitest";
import { layerOf } from "../../src/learn/linear/model.js";
import { withoutUnpaid } from "../../src/learn/linear/tidy.js";
import { listsFrom } from "../../src/matrix/lists.js";

const [ROWS, NODES] = [1000, 64];

/** Each unit has eight children of one weight, and is on in a tenth of the rows. */
function fitWith(weights) {
  const units = weights.map((weight, unit) => ({
    children: Int32Array.from({ length: 8 }, (_, i) => 8 * unit + i),
    weights: new Float32Array(8).fill(weight),
  }));
  const codes = Array.from({ length: ROWS }, (_, row) => (row % 10 < units.length ? [row % 10] : []));
  return {
    layer: layerOf(units, new Array(units.length).fill(0.1), NODES),
    means: new Float64Array(NODES),
    variances: new Float64Array(NODES).fill(0.1),
    codes: listsFrom(codes),
  };
}

test("a unit that is fainter than the noise goes, however often it is on", () => {
  const { layer } = withoutUnpaid(fitWith([1, 0.1, -1]), ROWS);
  expect([...layer.weights]).toEqual([...new Array(8).fill(1), ...new Array(8).fill(-1)]);
  expect(withoutUnpaid(fitWith([1, -1]), ROWS)).toBeUndefined();
});
