import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { afterAll, expect, test } from "vitest";
import { loadNet, saveNet } from "../../src/index.js";
import { workspace } from "../cli/support.js";

const { path } = workspace();
const layer = {
  activation: "threshold",
  units: 2,
  nodes: 6,
  indptr: Int32Array.of(0, 3, 6),
  indices: Int32Array.of(0, 1, 2, 3, 4, 5),
  weights: new Float32Array(6).fill(1),
};
const labels = ["flour", "eggs", "sugar", "tea", "milk", "honey"];
await saveNet({ layers: [layer], topActive: null, labels }, path("net.npz"));

const program = fileURLToPath(new URL("../../examples/service.js", import.meta.url));
const child = spawn(process.execPath, [program, path("net.npz"), "0"], {
  stdio: ["ignore", "pipe", "inherit"],
});
afterAll(() => child.kill());
const address = String(await once(child.stdout, "data")).trim();
const post = (route, body) => fetch(address + route, { method: "POST", body });

test("encodes a sample by name, and warns of a name that the model lacks", async () => {
  const response = await post("/encode", JSON.stringify(["honey", "tea", "milk", "soap"]));
  expect(await response.json()).toEqual({ units: [1], warnings: [expect.stringContaining('"soap"')] });
});

test("suggests what a basket lacks, and reports a name that the model lacks", async () => {
  const { cells, unknown } = await (
    await post("/suggest", JSON.stringify([" tea ", "honey", "tea", "soap"]))
  ).json();
  expect([cells[0].node, unknown]).toEqual(["milk", ["soap"]]);
});

test("learns a model from baskets", async () => {
  const response = await post("/learn", "flour,eggs,sugar\ntea,milk,honey\njam,bread,butter\n".repeat(100));
  const net = await loadNet(new Uint8Array(await response.arrayBuffer()));
  expect(net.layers[0].units).toBe(3);
  expect(net.labels).toContain("jam");
});

test.each([
  ["/encode", "not JSON", 400],
  ["/encode", "[1]", 400],
  ["/learn", "", 400],
  ["/other", "", 404],
])("answers %s with %j by status %i", async (route, body, status) => {
  const response = await post(route, body);
  expect([response.status, await response.json()]).toMatchObject([status, { error: expect.any(String) }]);
});
