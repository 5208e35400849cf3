import { gzipSync } from "node:zlib";
import { test } from "vitest";
import { cellsOf, expectCells, expectRefusal } from "./support.js";

const NAMED = "ann:jam,tea bob: cy:oat,tea";
const NUMBERED = "0:jam,tea 1: 2:oat,tea";
const IDS = "71:jam=2,tea 75: 73:oat,tea=3";

test.each([
  ["who,jam,oat,tea\nann,x,,X\nbob,,,\ncy,,x,x", {}, NAMED, []],
  ["who\tjam\toat\ttea\nann\t✓\t\t✓\nbob\ncy\t\t✓\t✓", {}, NAMED, []],
  ["jam,oat,tea\nx,,x\n,,\n,x,x", { skipEmptyLines: false }, NUMBERED, []],
  ["who,jam,oat,tea\nann,Y,N,y\nbob,N,N,N\ncy,n,Y,Y", {}, NAMED, []],
  ["jam,oat,tea\nt,f,t\nf,f,f\nf,t,t", {}, NUMBERED, []],
  ["who,jam,oat,tea\nann,+,-,+\nbob,-,-,-\ncy,-,+,+", { marks: { "+": 1, "-": 0 } }, NAMED, []],
  ["jam,oat,tea\nF,,f\n,,\n,F,F", { marks: { F: 1 }, skipEmptyLines: false }, NUMBERED, []],
  ["a,all,b\n0,0,0\n1,1,0", {}, "0: 1:a,all", []],
  ["x,y,n\nY,N,Y\nN,N,N\nN,Y,Y", {}, "0:x,n 1: 2:y,n", []],
  ["x,y\n1,0\n0,1", {}, "0:x 1:y", []],
  ["who,jam,oat,tea\nann,1,,1\nbob,,NA,\ncy,,1,1", { emptyAsZero: true }, NAMED, []],
  ["jam,oat,tea\n1,,1\n,,\n,1,1", { emptyAsZero: true, skipEmptyLines: false }, NUMBERED, []],
  ["# jam oat tea\n1 0 1\n0 0 0\n0 1 1", {}, NUMBERED, [/line 1.*header/]],
  ["# jam,oat,tea\n1,0,1\n0,0,0\n0,1,1", { header: true }, NUMBERED, [/line 1.*header/]],
  ["# jam,oat,tea\n1,0,1\n0,0,0", { header: false }, "0:0,2 1:", []],
  ["# a, b, c\njam,oat,tea\n1,0,1\n0,0,0\n0,1,1", { header: true }, NUMBERED, []],
  ["% fat,% salt\n1,0\n0,1", {}, "0:% fat 1:% salt", [/header/]],
  ["#OTU ID\tjam\toat\ttea\nann\t1\t0\t1\nbob\t0\t0\t0\ncy\t0\t1\t1", {}, NAMED, []],
  ["Sales\n10,20\n1,0\n0,1", { header: true }, "0:10 1:20", [/title/]],
  ["sep=;\na,b;c\n1;0", {}, "0:a,b", []],
  ["a|1,1,0\nb|2,0,1", {}, "a|1:0 b|2:1", []],
  ["jam,who,oat,tea\n1,ann,0,1\n0,bob,0,0\n0,cy,1,1", { sampleColumn: 2 }, NAMED, []],
  [",who,jam,oat,tea\n0,ann,1,0,1\n1,bob,0,0,0\n2,cy,0,1,1", { sampleColumn: "who" }, NAMED, []],
  ["bill,jam,oat,tea\n71,2,0,1\n75,0,0,0\n73,0,1,3", { sampleColumn: "bill" }, IDS, [/counts/]],
  [
    "id,jam\n0,1\n1,0\n2,1",
    { sampleColumn: false, binarize: 0, layout: "matrix" },
    "0:jam 1:id 2:id,jam",
    [],
  ],
  [
    "who,jam,oat,tea,Total\nann,x,,x,2\nbob,,,,0\ncy,,x,x,2\nTotal,1,1,2,4",
    { ignoreRow: "Total", ignoreColumn: "Total" },
    NAMED,
    [],
  ],
  [
    ",n,n,n\nitem,jam,oat,tea\nwho,,,\nann,1,0,1\nbob,0,0,0\ncy,0,1,1",
    { ignoreRow: ["n", "who"] },
    NAMED,
    [],
  ],
  ["#version: 2\n#by: me\nwho,jam,oat,tea\nann,1,0,1\nbob,0,0,0\ncy,0,1,1", {}, NAMED, []],
  ["who|jam|oat|tea\n---+---+---+---\nann|t|f|t\nbob|f|f|f\ncy|f|t|t\n(3 rows)", {}, NAMED, []],
  ["a,all,b\n1,0,1\n0,1,0", {}, "0:a,b 1:all", []],
  ["a,b,a,a-1\n1,0,1,0", {}, "0:a,a-2", [/"a" is called "a-2"/]],
  [",c1,c2\nTP53,1,0\nTP53,0,1", { transpose: true }, "c1:TP53 c2:TP53-1", [/share a name/]],
])("reads %j", async (text, options, cells, warnings) => {
  await expectCells(text, options, cells, ...warnings);
});

test("a gap in a table of numbers, or beside N, is refused", async () => {
  await expectRefusal(cellsOf("who,a,b\nann,2,\nbob,,1"), /line 2, column 3 is empty.*--empty-as-zero/);
  await expectRefusal(cellsOf("who,a,b\nann,Y,N\nbob,,Y\ncy,N,Y"), /line 3, column 2 is empty/);
});

test("unknown marks are refused until all are named", async () => {
  const text = "who,a,b,c\nann,P,A,P\nbob,A,A,A\ncy,A,P,L\ndi,P,P,A";
  await expectRefusal(cellsOf(text.replace("L", "P").concat("\ned,A,A,P".repeat(5))), /--marks/);
  await expectRefusal(cellsOf(text, { marks: { P: 1, A: 0 } }), /line 4, column 4 is "L"/);
  await expectCells(text, { marks: { P: 1, L: 1, A: 0 } }, "ann:a,c bob: cy:b,c di:a,b");
});

test("labels come from an array, a list or a 10x features file", async () => {
  const matrix = "%%MatrixMarket matrix coordinate pattern general\n3 2 2\n1 1\n3 2\n";
  const features = gzipSync(
    "E1\tACTB\tGene Expression\nE2\tTP53\tGene Expression\nE3\tTP53\tGene Expression\n",
  );
  await expectCells(matrix, { transpose: true, labels: features }, "0:ACTB 1:TP53-1", /share a name/);
  await expectCells(matrix, { labels: Buffer.from("jam\r\ntea\r\n") }, "0:jam 1: 2:tea");
  await expectCells("1 2\n2", { layout: "baskets", labels: ["jam", "tea"] }, "0:jam,tea 1:tea");
  await expectRefusal(cellsOf(matrix, { labels: features }), /3 names.*2 columns.*--transpose/);
  await expectRefusal(cellsOf("1 3", { layout: "baskets", labels: ["jam", "tea"] }), /the item "3"/);
  await expectRefusal(cellsOf(matrix, { sampleColumn: 1 }), /bare matrix/);
});
