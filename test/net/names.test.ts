import { expect, test } from "vitest";
import { decode, encode, explain, loadNet, nameUnits, sample, saveNet, toSamples } from "../../src/index.js";
import { workspace } from "../cli/support.js";
import { rowsOf } from "../support/matrices.js";
import { shop } from "../support/nets.js";

const { path, output, run, json, read } = workspace();
const named = nameUnits(nameUnits(shop, { 0: " baking ", 2: "=tea, time" }), { 1: "guests" }, { layer: 1 });

test("names are set on a copy, changed by name, taken away, and saved", async () => {
  expect(shop.layers[0].names).toBeUndefined();
  expect((await loadNet(await saveNet(named))).layers.map(({ names }) => names)).toEqual([
    ["baking", null, "=tea, time"],
    [null, "guests"],
  ]);
  expect(nameUnits(named, { baking: "cakes", 1: "baking" }).layers[0].names).toEqual([
    "cakes",
    "baking",
    "=tea, time",
  ]);
  expect(nameUnits(named, { guests: null }, { layer: 1 }).layers[1]).toEqual(shop.layers[1]);
});

test.each([
  [{ 3: "a" }, "layer 0 has no unit 3: it has 3 units"],
  [{ cakes: "a" }, 'no unit "cakes"'],
  [{ 1: "baking" }, 'units 0 and 1 of layer 0 would both be named "baking"'],
  [{ 1: "Unit 2" }, "more than a number"],
  [{ 1: 7 }, "a string or null"],
  [new Map([[1, "a"]]), "names must be an object"],
])("the names %o are refused", (names, message) => {
  expect(() => nameUnits(named, names)).toThrow(message);
});

test("codes and explanations carry the names", async () => {
  const labels = ["baking", "unit 1", "=tea, time"];
  const samples = await sample(named, { count: 4 });
  expect((await encode(named, samples, { layer: 0 })).labels).toEqual(labels);
  expect((await sample(named, { count: 4, layer: 0 })).labels).toEqual(labels);
  expect((await encode(shop, samples)).labels).toBeUndefined();
  const { units } = await explain(named, ["flour", "eggs", "sugar", "tea", "milk", "lemon"], { layer: 1 });
  expect(units).toEqual([{ unit: 1, name: "guests", probability: 1, children: ["baking", "=tea, time"] }]);
});

test("codes are decoded by name, and refused if they have moved and a unit is renamed", async () => {
  const codes = await toSamples([[1, 0, 0]], { labels: ["=tea, time", "baking", "unit 1"] });
  const decoded = async (net) => (await rowsOf(await decode(net, codes, { layer: 0 })))[0].join("");
  expect(await decoded(named)).toBe("0000001110");
  await expect(decoded(nameUnits(named, { 0: "cakes" }))).rejects.toThrow('"baking"');
});

test("the command names units, and every other command shows them", async () => {
  await saveNet(nameUnits(named, { 0: null }), path("net.npz"));
  expect(await run("name net.npz baking -o net.npz")).toMatchObject({ code: 2 });
  expect(await json("name net.npz 0=baking -o net.npz")).toEqual({ layer: 0, names: named.layers[0].names });
  const [text, { layers }] = await Promise.all([
    output("show net.npz --edges edges.csv"),
    json("show net.npz"),
    output("sample net.npz --count 5 --layer 0 --codes codes.csv -o rows.npy"),
  ]);
  expect(text).toMatch(/unit 1 \(guests\), on in 20% of samples\n {4}\+ baking, =tea, time\n/);
  expect(layers[1].unitList[1]).toMatchObject({ name: "guests", children: [0, 2] });
  expect(String(read("edges.csv"))).toContain(`\n1,1,2,1,guests,"'=tea, time"\n`);
  expect(String(read("codes.csv"))).toMatch(/^"baking","unit 1","'=tea, time"\n/);
  await output("decode net.npz codes.csv --layer 0 -o clean.npy");
});
