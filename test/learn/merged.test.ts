import { expect, test } from "vitest";
import { merged, unite } from "../../src/matrix/lists.js";
import { Random } from "../../src/random.js";

test("merging two ascending sets gives their union", () => {
  const random = new Random("sets");
  const draw = () => Int32Array.from(random.permutation(12).slice(0, random.below(8))).sort();
  for (let trial = 0; trial < 200; trial++) {
    const [first, second] = [draw(), draw()];
    expect([...merged(first, second)]).toEqual([...unite([first, second])]);
  }
});
