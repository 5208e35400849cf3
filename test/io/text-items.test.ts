import fc from "fast-check";
import { expect, test } from "vitest";
import { readSamples } from "../../src/index.js";
import { expectRefusal, readText } from "./support.js";

const baskets = (text, asIs = false) => readText(text, { layout: "baskets", asIs });
const pairs = (text) => readText(text, { layout: "pairs" });
const itemsOf = ({ rows, labels }) => rows.map((row) => labels.filter((_, column) => row[column] === 1));

test("baskets drop empty fields and count repeats once", async () => {
  expect(await baskets('whole milk,,tea,tea\n12" pizza\n"salt, fine", tea \n')).toEqual({
    labels: ['12" pizza', "salt, fine", "tea", "whole milk"],
    rows: [
      [0, 0, 1, 1],
      [1, 0, 0, 0],
      [0, 1, 1, 0],
    ],
    kind: "binary",
    warnings: [],
  });
});

test("any baskets read back, with their items in order of value", async () => {
  const lists = fc.array(fc.array(fc.nat(30), { minLength: 1, maxLength: 6 }), {
    minLength: 1,
    maxLength: 300,
    size: "max",
  });
  await fc.assert(
    fc.asyncProperty(lists, fc.constantFrom(" ", ",", "\t", ";"), async (lists, separator) => {
      const found = await baskets(lists.map((list) => list.join(separator)).join("\n"), true);
      expect(itemsOf(found)).toEqual(
        lists.map((list) => [...new Set(list)].sort((a, b) => a - b).map(String)),
      );
    }),
  );
});

test("any pairs read back, with their samples in order of value", async () => {
  const lists = fc.array(fc.tuple(fc.nat(400), fc.nat(9)), { minLength: 1, maxLength: 500, size: "max" });
  await fc.assert(
    fc.asyncProperty(lists, fc.constantFrom("   ", ",", "\t"), async (lists, separator) => {
      const ids = [...new Set(lists.map(([id]) => id))].sort((a, b) => a - b);
      const expected = ids.map((id) =>
        [...new Set(lists.filter(([other]) => other === id).map(([, item]) => `p${item}`))].sort(),
      );
      expect(itemsOf(await pairs(lists.map(([id, item]) => `${id}${separator}p${item}`).join("\n")))).toEqual(
        expected,
      );
    }),
  );
});

test("many names come out in order", async () => {
  const ids = Array.from({ length: 10_007 }, (_, i) => (i * 7919) % 10_007);
  const { labels } = await readSamples(Buffer.from(`b a\n${ids.join(" ")}`), { layout: "baskets" });
  expect(labels).toEqual([...ids.map((_, i) => String(i)), "a", "b"]);
});

test.each([
  ["user,permission\nann,x\nbob,y\nann,y\n", []],
  ["account,role\nann,x\nbob,y\nann,y\n", []],
  ["role,perm\nann,x\nbob,y\nann,y\n", []],
  ["Rights by person\nuser_id;item\nann;x\nbob;y\nann;y\n", [/title/]],
  ["who,what\n1,x\n2,y\n1,y\n", []],
])("pairs have their header taken off in %j", async (text, warnings) => {
  const found = await pairs(text);
  expect(itemsOf(found)).toEqual([["x", "y"], ["y"]]);
  expect(found.warnings).toEqual(warnings.map((warning) => expect.stringMatching(warning)));
});

test("transposed pairs have the samples' ids as labels", async () => {
  const found = await readText("ann x\nbob y\nann y\n", { layout: "pairs", transpose: true });
  expect(itemsOf(found)).toEqual([["ann"], ["ann", "bob"]]);
});

test("a line that is no pair is refused", async () => {
  await expectRefusal(pairs("1 2\n1 2 3\n"), /line 2.* has 3 fields/);
  await expectRefusal(pairs("1\n1 2\n1 3\n1 4\n"), /line 1.* has 1 field/);
  await expectRefusal(pairs("user,item\n"), /no samples/);
  await expectRefusal(readText("1 2", { layout: "pair" }), /layout must be one of/, "BAD_OPTION");
});
