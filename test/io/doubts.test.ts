import { describe, expect, test } from "vitest";
import { cellsOf, expectCells, expectRefusal, npy } from "./support.js";

const ITEMS = ["fig", "jam", "oat", "rye", "tea"];
const BITS = Array.from({ length: 30 }, (_, i) =>
  ITEMS.map((_, column) => (((i * 7) % 31 || 31) >> column) & 1),
).map((row, i) => (i === 0 ? [1, 0, 1, 0, 0] : row));
const who = (i) => `u${String(i).padStart(2, "0")}`;
const itemsOf = (i) => ITEMS.filter((_, column) => BITS[i][column]);
const count = (i) => itemsOf(i).length;
const sums = ITEMS.map((_, column) => BITS.filter((row) => row[column]).length);
const lines = (line) => BITS.flatMap((_, i) => line(i)).join("\n");
const [NAMED, NUMBERED] = [who, String].map((name) =>
  lines((i) => `${name(i)}:${itemsOf(i)}`).replaceAll("\n", " "),
);

const matrix = (heading = "", cell = () => "") =>
  `who,${ITEMS}${heading}\n${lines((i) => `${who(i)},${BITS[i]}${cell(i)}`)}`;
const pairs = (line = (sample, item) => `${sample},${item}`, header = "user,item") =>
  `${header}\n${lines((i) => itemsOf(i).map((item, place) => line(who(i), item, place, i)))}`;
const baskets = (line = String) => lines((i) => line(itemsOf(i), i));
const padded = (mark) =>
  baskets((items) => String([...items, ...ITEMS.map(() => mark)].slice(0, ITEMS.length)));

/** Per layout: a file that is refused, why, and the options that make it the same table as the clean file. */
const CASES = {
  matrix: [
    [
      "totals of rows",
      matrix(",Summe", (i) => `,${count(i)}`),
      /"Summe" is the sum.*--ignore-column/,
      { ignoreColumn: "Summe" },
    ],
    [
      "totals of columns",
      `${matrix()}\nSumme,${sums}`,
      /line 32.*sum.*--ignore-row "Summe"/,
      { ignoreRow: "Summe" },
    ],
    ["totals on top", matrix().replace("\n", `\nTotal,${sums}\n`), /line 2.*totals/, { ignoreRow: "Total" }],
    ["means", `${matrix()}\nAll,${sums.map((sum) => sum / 30)}`, /line 32.*totals/, { ignoreRow: "All" }],
    ["ids", matrix(",badge", (i) => `,${900 + 7 * i}`), /"badge" looks like ids/, { ignoreColumn: 7 }],
    [
      "ids that repeat",
      matrix(",shop", (i) => `,${20 + (i % 3)}`),
      /"shop" looks like ids/,
      { ignoreColumn: "shop" },
    ],
    [
      "text",
      matrix(",note", () => ",new"),
      /line 2, column 7.*--ignore-column "note"/,
      { ignoreColumn: "note" },
    ],
    ["a sex", matrix(",sex", () => ",F"), /line 2, column 7 is "F"/, { ignoreColumn: "sex" }],
    [
      "a sentinel",
      matrix().replace("u00,1,0", "u00,1,-99"),
      /-99 at sample "u00", column "jam"/,
      { binarize: 0 },
    ],
    ["a stray count", matrix().replace("u00,1", "u00,2"), /but for 1 cell.*--binarize 0/, { binarize: 0 }],
    ["−1 for 0", matrix().replaceAll(",0", ",-1"), /only -1 and 1.*--binarize 0/, { binarize: 0 }],
    ["a row as a comment", `${matrix()}\n# old,1,1,0,0,1`, /line 32.*--ignore-row "#"/, { ignoreRow: "#" }],
    ["another order of columns", `${matrix()}\nwho,${ITEMS.toReversed()}`, /line 32.*header/],
    ["pairs", pairs((_, item, __, i) => `${i},${ITEMS.indexOf(item) + 5}`), /--layout pairs/],
  ],
  pairs: [
    [
      "capitals",
      pairs((sample, item, _, i) => `${sample},${i === 3 ? item.toUpperCase() : item}`),
      /--fold-names/,
      { foldNames: true },
    ],
    ["a hidden mark", `${pairs()}\nu0\u200b0,fig`, /"u00" and "u0\\u\{200b\}0"/, { foldNames: true }],
    [
      "a column that is not read",
      pairs((...pair) => `${pair.slice(0, 2)},2`, "user,item,size"),
      /3 fields/,
      { ignoreColumn: "size" },
    ],
    ["an unknown header", pairs(undefined, "Kunde,Ware"), /line 1.*--header.*--no-header/, { header: true }],
    [
      "the items first",
      pairs((sample, item) => `${item},${sample}`, "item,user"),
      /--sample-column 2/,
      { sampleColumn: 2 },
    ],
    ["no sample", `${pairs()}\n,tea`, /",tea", names no sample/, { emptyAsZero: true }],
    ["NULL", `${pairs()}\nu00,NULL`, /"NULL".*--empty-as-zero/, { emptyAsZero: true }],
    [
      "lists",
      `user,item\n${lines((i) => `${who(i)},${itemsOf(i).join(";")}`)}`,
      /--split ";"/,
      { split: ";" },
    ],
    ["a single list", `${pairs()}\nu00,"fig, oat"`, /"fig, oat".*--split ","/, { split: "," }],
    ["a total", `${pairs()}\nTotal,74`, /totals.*--ignore-row "Total"/, { ignoreRow: "Total" }],
    ["a swapped header", `${pairs()}\nitem,user\ntea,u00`, /"item,user", has the names of the header/],
  ],
  baskets: [
    ["nan as padding", padded("nan"), /"nan".*--empty-as-zero/, { emptyAsZero: true }],
    ["0 as padding", padded("0"), /--ignore-item "0"/, { ignoreItem: "0" }],
    [
      "-1 between items",
      baskets((items) => `${items.join(" -1 ")} -1 -2`),
      /--ignore-item "-1"/,
      { ignoreItem: ["-1", "-2"] },
    ],
    ["a title", `Sales\n${baskets()}`, /line 1.*--header/, { header: true }],
    ["an empty line", baskets().replace("\n", "\n\n"), /line 2 is empty/, { skipEmptyLines: true }],
    ["a comment", baskets().replace("\n", "\n# more\n"), /line 2.*--ignore-row "#"/, { ignoreRow: "#" }],
    ["ids first", baskets((items, i) => `${who(i)},${items}`), /--sample-column 1/, { ignoreColumn: 1 }],
    [
      "dates first",
      baskets((items, i) => `2024-05-0${1 + (i % 2)},${items}`),
      /--sample-column 1/,
      { ignoreColumn: 1 },
    ],
    ["quoted lines", baskets((items) => `"${items}"`), /--split ","/, { split: "," }],
    ["ids last", baskets((items, i) => `${items},${who(i)}`), /ends with no item/],
    [
      "amounts",
      baskets((items, i) => String(items.map((item) => `${item}:${1 + (i % 3)}`))),
      /"fig:1".*amount/,
    ],
    ["a colon", baskets((items, i) => `${who(i)}:${items}`), /--separator ":" --split ","/],
    ["a matrix", matrix(), /if it is a matrix/],
    ["pairs", pairs(), /--layout pairs/],
    ["libsvm", "1 3:1 7:2\n0 2:1", /--layout libsvm/],
    ["Python's lists", "['jam', 'tea']\n['oat']", /Python list/],
    ["lists of lists", "[[7, 1], [9, 2]]\n[[7, 3]]", /a list among other fields/],
    ["another separator", "1::5::4\n1::6::2", /--separator "::"/],
  ],
};

describe.each([
  ["matrix", matrix(), NAMED],
  ["pairs", pairs(), NAMED],
  ["baskets", baskets(), NUMBERED],
])("%s", (name, clean, cells) => {
  const layout = name === "matrix" ? undefined : name;
  test("a clean file needs no option", () => expectCells(clean, { layout }, cells));

  test.each(CASES[name].map(([what, text, cause, remedy]) => ({ what, text, cause, remedy })))(
    "is refused with $what",
    async ({ text, cause, remedy }) => {
      await expectRefusal(cellsOf(text, { layout }), cause);
      if (remedy) await expectCells(text, { layout, ...remedy }, cells);
    },
  );
});

test("as it is, every field is what the layout says", async () => {
  const options = { layout: "baskets", asIs: true };
  await expectCells(
    "# 2 pens,tea\nTea,NULL\n\ntea\n# 2 pens,1,1.0",
    options,
    "0:# 2 pens,tea 1:NULL,Tea 2: 3:tea 4:1,# 2 pens,1.0",
  );
  expect((await cellsOf(`${matrix()}\nTotal,${sums}`, { asIs: true })).cells).toContain(
    `Total:fig=${sums[0]}`,
  );
});

test("a column that only looks like totals or notes can be data", async () => {
  expect((await cellsOf(matrix(",All", () => ",1"))).cells).toMatch(/^u00:fig,oat,All /);
  const text = matrix(",new", (i) => (i % 2 ? ",N" : ",Y"));
  await expectRefusal(cellsOf(text), /--ignore-column "new".*--marks/);
  expect((await cellsOf(text, { marks: { y: 1, n: 0 } })).cells).toMatch(/^u00:fig,oat,new u01:fig,jam,oat /);
});

test("the samples' names may stand in any column", async () => {
  await expectCells(`${ITEMS},who\n${lines((i) => `${BITS[i]},${who(i)}`)}`, {}, NAMED);
});

test("a pair that is both granted and denied is refused", async () => {
  const [text, options] = ["ann,jam,Y\nann,tea,N\nbob,jam,Y\nann,jam,N", { layout: "pairs", valueColumn: 3 }];
  await expectRefusal(cellsOf(text, options), /"jam" is both granted and denied to "ann"/);
  await expectCells(text, { ...options, asIs: true }, "ann:jam bob:jam");
});

test("an array is refused for a sentinel or for two values, but not where two causes add up", async () => {
  const array = (change) => npy("<i2", [30, 5], BITS.flat().map(change));
  await expectRefusal(cellsOf(array((bit) => 255 * bit)), /only 0 and 255/);
  await expectRefusal(cellsOf(array((bit, i) => (i === 6 ? -9 : bit))), /-9 at sample 2, column 2/);
  expect((await cellsOf(array((bit, i) => (i === 0 ? 2 : bit)))).cells).toMatch(/^0:0=2,2 /);
});

test("labels go to numbered items only where it is plain which is the first", async () => {
  const read = (text, labels, firstItem) =>
    cellsOf(text, { layout: "baskets", labels: Buffer.from(labels), firstItem });
  const names = "fig\njam\noat\n";
  expect((await read("0 2\n1", names)).cells).toBe("0:fig,oat 1:jam");
  expect((await read("1 3\n2", names)).cells).toBe("0:fig,oat 1:jam");
  await expectRefusal(read("1 2\n2", names), /--first-item 0.*--first-item 1/);
  expect((await read("1 2\n2", names, 0)).cells).toBe("0:jam,oat 1:oat");
  for (const text of ["0 2\n1", "1 3\n2"])
    await expectRefusal(read(text, `name\n${names}`), /"name", is a heading/);
  await expectRefusal(read("1 3\n2", "fig 40\njam 7\noat 7"), /line 2.*number beside/);
  expect((await read("1 3\n2", "fig\t40\njam\t7\noat\t7")).cells).toBe("0:fig,oat 1:jam");
  expect((await read("1 3\n2", "no 1\nno 2\nno 3")).cells).toBe("0:no 1,no 3 1:no 2");
});
