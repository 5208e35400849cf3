import { expect, test } from "vitest";
import { cellsOf, expectCells } from "./support.js";

const layout = "baskets";
const NUMBERED = "0:jam,oat,tea 1:tea 2:jam,oat";
const NAMED = "T1:jam,oat,tea T2:tea T3:jam,oat";

test.each([
  ['"jam,oat,tea"\ntea\n"jam,oat"', { split: "," }, NUMBERED, []],
  ["Item 1,Item 2,Item 3\njam,oat,tea\ntea,,\njam,oat,", {}, NUMBERED, []],
  [",0,1,2\n0,jam,oat,tea\n1,tea,,\n2,jam,oat,", {}, NUMBERED, []],
  ["0,1,2\n4,5.0,1.0\n1,,\n4,5.0,", { foldNames: true }, "0:1,4,5.0 1:1 2:4,5.0", []],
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
])("reads %j", async (text, options, cells, warnings) => {
  await expectCells(text, { layout, ...options }, cells, ...warnings);
});

test.each([
  ["jam\n\ntea\noat\n", { skipEmptyLines: false }, "0:jam 1: 2:tea 3:oat", []],
  ["jam\ntea\n\n", { skipEmptyLines: false }, "0:jam 1:tea 2:", []],
  ["jam\ntea\n\n", {}, "0:jam 1:tea", []],
  ["jam,oat\n,\ntea,\noat,", { skipEmptyLines: false }, "0:jam,oat 1: 2:tea 3:oat", []],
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

const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join("\n");

test("a survey whose cells repeat their heading has a header", async () => {
  const { cells } = await cellsOf(
    `jam,oat,tea\n${lines(8, (i) => (i % 2 ? "jam,,tea" : ",oat,"))}\njam,oat,tea`,
    {
      layout,
    },
  );
  expect(cells).toMatch(/^0:oat 1:jam,tea .* 7:jam,tea 8:jam,oat,tea$/);
});

test("the hint for Python's lists reads them", async () => {
  await expectCells("['jam', 'a, b']\n[]", { layout, separator: "\t", split: "," }, "0:a, b,jam 1:");
});
