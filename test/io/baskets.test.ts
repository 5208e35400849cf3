import { expect, test } from "vitest";
import { cellsOf, expectCells } from "./support.js";

const layout = "baskets";
const NUMBERED = "0:jam,oat,tea 1:tea 2:jam,oat";
const NAMED = "T1:jam,oat,tea T2:tea T3:jam,oat";

test.each([
  ["jam,oat,tea\ntea,nan,nan\njam,oat,nan", {}, NUMBERED, [/"nan" fills up/]],
  ["jam,oat,tea\ntea,NA,NA\njam,oat,NA", {}, NUMBERED, [/"NA" fills up/]],
  ["4 5 6\n6 0 0\n4 5 0", {}, "0:4,5,6 1:6 2:4,5", [/"0" fills up/]],
  ['"jam,oat,tea"\ntea\n"jam,oat"', { split: "," }, NUMBERED, []],
  ["Item 1,Item 2,Item 3\njam,oat,tea\ntea,,\njam,oat,", {}, NUMBERED, [/line 1.*header/]],
  [",0,1,2\n0,jam,oat,tea\n1,tea,,\n2,jam,oat,", {}, NUMBERED, [/line 1.*header/, /names the samples/]],
  ["0,1,2\n4,5.0,1.0\n1,,\n4,5.0,", {}, "0:1,4,5 1:1 2:4,5", [/line 1.*header/, /one name/]],
  ["jam,NULL,tea\nNULL\ntea", { emptyAsZero: true }, "0:jam,tea 1: 2:tea", []],
  ["#exported\njam,oat,tea\ntea\njam,oat", { header: true }, NUMBERED, []],
  ["```csv\njam,oat,tea\ntea\njam,oat\n```", {}, NUMBERED, []],
  ["things\njam,oat,tea\ntea\njam,oat", { header: true }, NUMBERED, []],
  ["T1,jam,oat,tea\nT2,tea\nT3,jam,oat", { sampleColumn: 1 }, NAMED, []],
  [
    "day,tid,all\nmon,T1,jam|oat|tea\nmon,T2,tea\ntue,T3,jam|oat",
    { sampleColumn: "tid", itemColumn: "all", split: "|" },
    NAMED,
    [],
  ],
  ["a|1,b|2\nb|2\nb|2,a|1", {}, "0:a|1,b|2 1:b|2 2:a|1,b|2", [/--separator/]],
])("reads %j", async (text, options, cells, warnings) => {
  await expectCells(text, { layout, ...options }, cells, ...warnings);
});

test.each([
  ["jam\n\ntea\noat\n", {}, "0:jam 1: 2:tea 3:oat", [/line 2 is empty.*--skip-empty-lines/]],
  ["jam\n\ntea\noat\n\n", {}, "0:jam 1: 2:tea 3:oat 4:", [/line 2 is empty.*2 such lines/]],
  ["jam\ntea\n\n", {}, "0:jam 1:tea", [/ends with 1 empty line/]],
  ["jam,oat\n,\ntea,\noat,", {}, "0:jam,oat 1: 2:tea 3:oat", [/line 2 is empty/]],
  ['jam\ntea\n""\n', {}, "0:jam 1:tea 2:", []],
  ["a,jam\n\nb\nc,tea", { sampleColumn: 1 }, "a:jam b: c:tea", []],
  ["jam\n\ntea\noat", { skipEmptyLines: true }, "0:jam 1:tea 2:oat", []],
  ["jam\n\ntea\n\noat\n\n", {}, "0:jam 1:tea 2:oat", []],
  ["# a note\n\njam\ntea", {}, "0:jam 1:tea", []],
])(
  "an empty basket keeps its row, and mere spacing gets none, in %j",
  async (text, options, cells, warnings) => {
    await expectCells(text, { layout, ...options }, cells, ...warnings);
  },
);

test.each([
  ["T1,jam,oat\nT2,tea\nT3,jam", /line 1 begins with "T1".*--sample-column 1/],
  ['"jam,oat"\n"tea"', /"jam,oat".*--split ","/],
  ["who,a,b,c\nann,x,,x\nbob,,x,\ncy,x,x,", /if it is a matrix/],
  ["1 3:1 7:2\n0 2:1", /--layout libsvm/],
  ["1::5::4\n1::6::2", /--separator "::"/],
  ["user,item\nann,jam\nann,tea\nbob,tea", /--layout pairs/],
  ["['jam', 'tea']\n['oat']", /Python list/],
  ["2 9\n1 3:1 7:2\n0 2:1", /--layout libsvm/],
  ["ann: jam, tea\nbob: tea\ncy:", /--separator ":" --split ","/],
  ["ann,jam\nbob,tea\nann,oat\n".repeat(7), /--layout pairs/],
  ["2024-05-01,jam,tea\n2024-05-02,tea\n".repeat(10), /begins with "2024-05-01"/],
])("warns of %j", async (text, warning) => {
  expect((await cellsOf(text, { layout })).warnings).toContainEqual(expect.stringMatching(warning));
});

const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join("\n");
const basket = (i) => ["jam,oat,tea", "tea,jam", "oat,tea"][i % 3];

test.each([
  [lines(10, (i) => `u${i >> 1},${basket(i)}`), {}, /"u0".*--sample-column 1$/],
  [lines(10, (i) => `u${i},May ${i % 5},${basket(i)}`), { sampleColumn: 1 }, /--sample-column 1,2$/],
  [lines(10, (i) => `u${i}=${basket(i)}`), {}, /--layout pairs --separator "=" --split ","/],
  [lines(10, (i) => `${basket(i)},u${i}`), {}, /ends with "u0"/],
  [lines(10, (i) => `u${i >> 2},w${i}`), { sampleColumn: 1 }, /--layout pairs/],
  ['{"a": ["jam"], "b": ["web"]}\n{"a": [], "b": []}', {}, /"a", "b" together.*--item-column/],
  ['{"x": [0, 1, 1]}\n{"x": [1, 0, 0]}', {}, /only 0 and 1/],
  [`Sales\nMay\n${lines(10, basket)}`, { header: true }, /line 2, "May".*"# "/],
  [lines(10, (i) => `${i * i}u,jam & w${i * i}`), {}, /share no item.*--split/],
  ["jam,tea\n# 2 pencil,tea\njam", {}, /line 2.*comment.*quotes/],
])("what is no item does not pass for one in silence, %#", async (text, options, warning) => {
  expect((await cellsOf(text, { layout, ...options })).warnings).toEqual([expect.stringMatching(warning)]);
});

test("a survey whose cells repeat their heading has a header", async () => {
  const { cells } = await cellsOf(`jam,oat,tea\n${lines(8, (i) => (i % 2 ? "jam,,tea" : ",oat,"))}`, {
    layout,
  });
  expect(cells).toMatch(/^0:oat 1:jam,tea .* 7:jam,tea$/);
});

test("the hint for Python's lists reads them", async () => {
  await expectCells("['jam', 'a, b']\n[]", { layout, separator: "\t", split: "," }, "0:a, b,jam 1:");
});
