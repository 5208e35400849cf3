import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  audit,
  decode,
  encode,
  evaluate,
  nameUnits,
  readSamples,
  suggest,
  toSamples,
  writeSamples,
} from "../../src/index.js";
import { rowsOf } from "../support/matrices.js";
import { expectRefusal, scratchFolder } from "./support.js";

const { folder } = scratchFolder();
const labels = ["jam", "bread", "tea", "milk"];
/** Jam goes with bread, and tea with milk. */
const net = {
  labels,
  topActive: null,
  layers: [
    {
      activation: "threshold",
      units: 2,
      nodes: 4,
      indptr: Int32Array.of(0, 2, 4),
      indices: Int32Array.of(0, 1, 2, 3),
      weights: Float32Array.of(1, 1, 1, 1),
      rates: Float32Array.of(0.5, 0.5),
    },
  ],
};
const rows = [
  [1, 1, 0, 0],
  [0, 0, 1, 1],
];

test("names reach every answer, and no task", async () => {
  const sampleNames = ["ann", "bob"];
  const samples = await toSamples(rows, { labels, sampleNames });
  expect(structuredClone(samples).sampleNames).toBeUndefined();
  expect((await suggest(net, samples, { top: 1 })).cells).toMatchObject([
    { sample: 0, sampleName: "ann" },
    { sample: 1, sampleName: "bob" },
  ]);
  const { cells } = await audit(net, samples);
  expect(cells.map(({ sampleName, node }) => `${sampleName} ${node}`).sort()).toEqual([
    "ann bread",
    "ann jam",
    "bob milk",
    "bob tea",
  ]);
  expect((await evaluate(net, samples)).sampleNames).toEqual(sampleNames);
  expect((await decode(net, await encode(net, samples))).sampleNames).toEqual(sampleNames);
  await expectRefusal(toSamples(rows, { sampleNames: ["ann"] }), /2 rows, but 1 sample names/);
});

test.each([[["=ann", 'b,"ob']], [["1", "0"]], [["7.5", "7.5"]], [undefined]])(
  "the names %j survive a CSV file of codes",
  async (sampleNames) => {
    const path = join(folder, "codes.csv");
    const codes = await encode(net, await toSamples(rows, { labels, sampleNames }));
    await writeSamples(codes, path, { sampleNames: true });
    const back = await readSamples(path);
    expect(back.sampleNames).toEqual(sampleNames ?? ["0", "1"]);
    expect(await rowsOf(await decode(net, back))).toEqual(rows);
    await writeSamples(codes, path);
    expect(readFileSync(path, "utf8")).toBe("1,0\n0,1\n");
    await expectRefusal(writeSamples(codes, join(folder, "codes.npy"), { sampleNames: true }), /only a .csv/);
  },
);

test.each([
  ["many baskets", "jam,bread\n".repeat(50), "baskets", [/lacks 2 columns.*"tea", "milk"/]],
  ["a few baskets", "jam,bread\n".repeat(5), "baskets", []],
])("encode tells of absent columns where they are due, in %s", async (_, text, layout, expected) => {
  const warnings = [];
  await encode(net, await readSamples(Buffer.from(text), { layout }), {
    onWarning: (message) => warnings.push(message),
  });
  expect(warnings).toEqual(expected.map((warning) => expect.stringMatching(warning)));
});

const table = (text, options = {}) => readSamples(Buffer.from(text), options);

test("an item in another spelling than the model's is refused, folded or left unknown", async () => {
  const read = (options) => table("JAM,Bread\ntea,milk", { layout: "baskets", ...options });
  await expectRefusal(encode(net, await read()), /"Bread" where the model has "bread".*--fold-names/);
  expect(await rowsOf(await decode(net, await encode(net, await read({ foldNames: true }))))).toEqual(rows);
  expect((await evaluate(net, await read({ asIs: true }))).unknown).toEqual(["Bread", "JAM"]);
});

test("a matrix that lacks a column of the model is refused, unless it is 0", async () => {
  const text = "jam,bread,tea\n1,1,0";
  for (const call of [encode, evaluate, suggest, audit])
    await expectRefusal(call(net, await table(text)), /lacks 1 column of the model, "milk".*--as-is/);
  const samples = await toSamples([[1, 1]], { labels: ["bread", "jam"], asIs: true });
  expect(await rowsOf(await encode(net, samples))).toEqual([[1, 0]]);
});

test.each(["on call,Day Shift", "ON  CALL,day shift", "unit 1,unit 0", '"1","0"'])(
  "decode finds the units of the headings %s",
  async (header) => {
    const named = nameUnits(net, { 0: "day shift", 1: "on call" });
    expect(await rowsOf(await decode(named, await table(`${header}\n1,0`)))).toEqual([rows[1]]);
  },
);

test("decode takes an unknown heading only where no column has moved", async () => {
  const named = nameUnits(net, { 0: "day shift", 1: "on call" });
  expect(await rowsOf(await decode(named, await table("days,on call\n1,0")))).toEqual([rows[0]]);
  await expectRefusal(decode(named, await table("on call,days\n1,0")), /column 1 is unit 1.*"days"/);
});
