import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { expectRefusal, matrices, read, readOrRefused, readText } from "./support.js";

const rows = [
  [1, 0, 1],
  [0, 1, 1],
  [1, 1, 0],
];
const labels = ["milk", "green tea", "café"];

test.each([
  ["commas", "milk,green tea,café\n1,0,1\n0,1,1\n1,1,0"],
  [
    "a spreadsheet's export",
    "\ufeffsep=;\r\nmilk;green tea;café;\r\nTRUE;FALSE;TRUE;\r\n;;;\r\nfalse;yes;1,0;\r\n1;1;0;\r\n",
  ],
  ["tabs and row names", "who\tmilk\tgreen tea\tcafé\nann, jr\t1\t0\t1\nbob\t0\t1\t1\ncy\t1\t1\t0\n"],
  ["R's write.table", '"milk" "green tea" "café"\n"1" 1 0 1\n"2" 0 1 1\n"3" 1 1 0\n'],
  ["pandas' index", ",milk,green tea,café\n0,1.0,0.0,1.0\n1,0.0,1.0,1.0\n2,1.0,1.0,0.0\n"],
  ["a column of ids", "user_id,milk,green tea,café\n17,1,0,1\n4,0,1,1\n9,1,1,0\n"],
  [
    "comments and spaces",
    '# a note, with commas\n\nmilk , "green tea", cafe\u0301\n 1, 0, 1\n# more\n0, 1, 1\n1, 1, 0\n\n',
  ],
  ["an empty margin", ",milk,green tea,café\n,1,0,1\n,0,1,1\n,1,1,0\n"],
  ["two files joined", "milk,green tea,café\n1,0,1\nmilk,green tea,café\n0,1,1\n1,1,0\n"],
  ["a name over two lines", 'who,milk,green tea,café\n"ann\nlee",1,0,1\nbob,0,1,1\ncy,1,1,0\n'],
])("reads %s", async (_, text) => {
  expect(await readText(text)).toEqual({ rows, labels, kind: "binary", warnings: [] });
});

test.each([
  ["Orders, May 2024\n\nmilk,green tea,café\n1,0,1\n0,1,1\n1,1,0", /line 1.*title/],
  ["Survey\n1 0 1\n0 1 1\n1 1 0", /line 1.*title/],
])("tells of the title in %j", async (text, warning) => {
  expect(await readText(text)).toMatchObject({ rows, warnings: [expect.stringMatching(warning)] });
});

test.each([
  [
    "0,3,1\n2,0,0\n1,1,0",
    [
      [0, 3, 1],
      [2, 0, 0],
      [1, 1, 0],
    ],
  ],
  [
    "1,5\t-2\n3\t1e2",
    [
      [1.5, -2],
      [3, 100],
    ],
  ],
  [
    "w,a,b\nx,1,0\ny,1,1\ntotal,0,1",
    [
      [1, 0],
      [1, 1],
      [0, 1],
    ],
  ],
  ["1\n0\n1", [[1], [0], [1]]],
])("keeps every number of %j", async (text, expected) => {
  expect((await readText(text)).rows).toEqual(expected);
});

test("transposing makes the names of the rows the labels", async () => {
  const found = await readText("item,s1,s2,s3\nmilk,1,0,1\ntea,0,1,1\n", { transpose: true });
  expect(found).toMatchObject({
    rows: [
      [1, 0],
      [0, 1],
      [1, 1],
    ],
    labels: ["milk", "tea"],
  });
});

test.each([
  "0,1,2\n1,0,1\n0,1,1\n1,1,0",
  "who,2023,2024,2025\nann,1,0,1\nbob,0,1,1\ncy,1,1,0",
  ",7,8,9\na,1,0,1\nb,0,1,1\nc,1,1,0\n,7,8,9",
])("numbers above 0 and 1 are a header, in %j", async (text) => {
  expect(await readText(text)).toMatchObject({ rows, warnings: [] });
});

test.each([
  ["1,0,1\n0,1\n", /line 2 has 2 cells, but line 1 has 3.*--layout/],
  ["milk,tea\nbread,eggs,jam\n", /line 2.*--layout/],
  ["a,b\n1,0\n0,x\n1,1", /line 3, column 2 is "x"/],
  ["1,0\nNaN,1\n", /line 2, column 1 is "NaN"/],
  ["1,0,1\n1,,1\n", /line 2, column 2 is empty/],
  ["1\t1,234\n0\t2\n", /"1,234", which is ambiguous/],
  ["1,5;1.234\n0;2\n", /"1.234", which is ambiguous/],
  ["1,1e99\n", /too large/],
  ["a,b\n1,0,1\n1,1,1\n", /2 names, but line 2 has 3 cells/],
  ["a,b,c\n", /no samples/],
  ['a,"b\n1,0\n', /line 1 opens a quote/],
  [" \n\n", /is empty/],
  [Buffer.from("caf\xe9,tea\n1,0\n", "latin1"), /UTF-8/],
])("refuses %j", async (text, cause) => {
  await expectRefusal(readText(text), cause);
});

test("reads any matrix back, however it is separated, compressed and cut into chunks", async () => {
  const form = fc.record({
    separator: fc.constantFrom(",", ";", "\t", " ", ", ", "   "),
    newline: fc.constantFrom("\n", "\r\n", "\r", "\n\n"),
    header: fc.boolean(),
    rowNames: fc.boolean(),
    gzip: fc.boolean(),
    chunk: fc.integer({ min: 1, max: 500 }),
  });
  const cell = fc.integer({ min: -3, max: 3 }).map((quarters) => quarters / 4);
  await fc.assert(
    fc.asyncProperty(
      matrices(cell, 2),
      form,
      async (cells, { separator, newline, header, rowNames, gzip, chunk }) => {
        const names = cells[0].map((_, column) => `é${column}`);
        const lines = (header ? [names, ...cells] : cells).map((row, i) =>
          rowNames ? [`r${i}`, ...row] : row,
        );
        const text = Buffer.from(lines.map((line) => line.join(separator)).join(newline));
        const bytes = gzip ? gzipSync(text) : text;
        const chunks = Array.from({ length: Math.ceil(bytes.length / chunk) }, (_, i) =>
          bytes.subarray(i * chunk, (i + 1) * chunk),
        );
        expect(await read(Readable.from(chunks))).toMatchObject({
          rows: cells,
          labels: header ? names : undefined,
        });
      },
    ),
  );
});

test.each(["matrix", "baskets", "pairs"])("no text crashes the %s reader", async (layout) => {
  const piece = fc.constantFrom(
    ...'0 1 2 a id user item , , ; " # -'.split(" "),
    " ",
    "\t",
    "\n",
    "\n",
    "\r",
  );
  const texts = fc.array(piece, { maxLength: 30, size: "max" }).map((pieces) => pieces.join(""));
  await fc.assert(
    fc.asyncProperty(texts, fc.boolean(), (text, transpose) =>
      readOrRefused(readText(text, { layout, transpose })).then(() => {}),
    ),
    { numRuns: 400 },
  );
});
