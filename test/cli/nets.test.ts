import { beforeAll, expect, test } from "vitest";
import { generate, loadNet, readSamples, sample, saveNet } from "../../src/index.js";
import { layerOf } from "../net/support.js";
import { rowsOf } from "../support/matrices.js";
import { workspace } from "./support.js";

const { path, output, json, read } = workspace({ inProcess: true });
const rowsIn = async (name) => rowsOf(await readSamples(path(name)));
const net = await generate({ widths: [12, 30, 80], degree: [6, 10], active: 2, wiring: "regular", seed: 3 });

beforeAll(async () => {
  await saveNet(net, path("net.npz"));
  const layer = {
    ...layerOf([
      [1, 0, 0],
      [0.5, -1, 1],
    ]),
    rates: Float32Array.of(0.1, 0.25),
  };
  await saveNet(
    { layers: [layer], topActive: null, labels: ["tea, green", "=1+1", "\u001b[2J\u009b"] },
    path("named.npz"),
  );
});

test("generate writes the net that the library draws", async () => {
  const shape = await json(
    "generate --widths 12,30,80 --degree 6,10 --active 2 --wiring regular --seed 3 -o drawn.npz",
  );
  expect(shape.layers.map(({ edges }) => edges)).toEqual([300, 72]);
  expect((await loadNet(path("drawn.npz"))).layers).toEqual(net.layers);
});

test("sample writes the library's samples, and codes that decode to them", async () => {
  await output("sample net.npz --count 2e2 --seed 4 --codes codes.npz --layer 0 -o samples.npy");
  expect(await rowsIn("samples.npy")).toEqual(await rowsOf(await sample(net, { count: 200, seed: 4 })));
  expect(await json("decode net.npz codes.npz --layer 0 -o decoded.npy")).toEqual({
    rows: 200,
    columns: 80,
    kind: "binary",
  });
  expect(read("decoded.npy").equals(read("samples.npy"))).toBe(true);
});

test("noisy samples are the same bytes at any number of threads", async () => {
  for (const threads of [1, 5])
    await output(
      `sample net.npz --count 3_000 --flip 0.01 --drop 0.1 --threads ${threads} -o ${threads}.npz`,
    );
  expect(read("1.npz").equals(read("5.npz"))).toBe(true);
  const expected = await rowsOf(await sample(net, { count: 3000, flip: 0.01, drop: 0.1 }));
  expect((await rowsIn("1.npz")).join()).toBe(expected.join());
});

test("score finds a net equal to itself", async () => {
  expect(await json("score net.npz net.npz")).toMatchObject({
    agreement: 1,
    layers: [{ exact: 1 }, { exact: 1 }],
  });
  expect(await output("score net.npz net.npz")).toContain("same output on 100% of fresh inputs");
});

test("show lists units by importance, with names that can't act on a terminal or a spreadsheet", async () => {
  const text = await output("show named.npz --edges edges.csv");
  expect(text.split("Layer 0:\n")[1].split("\n")).toEqual([
    "  unit 1, on in 25% of samples",
    "    + tea, green (0.5), \\u001b[2J\\u009b (1)",
    "    - =1+1 (-1)",
    "  unit 0, on in 10% of samples",
    "    + tea, green",
    "",
  ]);
  expect(read("edges.csv").toString().split("\n").slice(0, 4)).toEqual([
    "layer,unit,child,weight",
    '0,0,"tea, green",1',
    '0,1,"tea, green",0.5',
    "0,1,'=1+1,-1",
  ]);
});

test("show --json gives every unit and the exact names", async () => {
  const text = await output("show named.npz --json");
  expect(text.trimEnd()).not.toMatch(/\p{Cc}/u);
  expect(JSON.parse(text).layers[0].unitList).toEqual([
    { unit: 0, rate: 0.1, children: ["tea, green"], weights: [1] },
    { unit: 1, rate: 0.25, children: ["tea, green", "=1+1", "\u001b[2J\u009b"], weights: [0.5, -1, 1] },
  ]);
});

test("show says how many units it leaves out, and --all lists them", async () => {
  expect(await output("show net.npz")).toContain("and 10 more units");
  expect((await output("show net.npz --all")).match(/^ {2}unit /gm)).toHaveLength(42);
});
