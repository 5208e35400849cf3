import { expect, test } from "vitest";
import { saveNet } from "../../src/index.js";
import { workspace } from "../cli/support.js";
import { layerFrom } from "../support/nets.js";

const { output, path, read, write } = workspace();

test("learn --from updates a model in place, and says what is different", async () => {
  const layer = layerFrom(
    4,
    [
      [0, 1],
      [2, 3],
    ],
    { names: ["tea time", "<office>"] },
  );
  await saveNet({ layers: [layer], topActive: null, labels: ["tea", "milk", "fax", "ink"] }, path("net.npz"));
  write("may.txt", "tea,milk,jam\nrope,tent,map\nsalt\nsoap\n".repeat(25));
  const printed = await output("learn may.txt --layout baskets --from net.npz -o net.npz");
  expect(printed).toContain("Layer 0 keeps 2 units, with 1 changed and 1 unused, and adds unit 2.");
  expect(printed).toContain('Changed: unit 0 (tea time) gained "jam".\nUnused: "<office>".');
  expect(await output("show net.npz --html net.html")).toContain('Unused: "<office>".');
  expect(String(read("net.html"))).toContain("unused in the latest samples");
  expect(String(read("net.html"))).not.toContain("<office>");
});
