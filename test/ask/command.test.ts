import { expect, test } from "vitest";
import { saveNet } from "../../src/index.js";
import { workspace } from "../cli/support.js";
import { layerOf } from "../soft/support.js";

const { path, write, run, output } = workspace({ inProcess: true });

test("suggest takes lists of names, with quotes round a comma, and prints the lift that it ranks by", async () => {
  const layer = layerOf([[6, 3, 0, 0]], [5, 5, -1, 0], { rates: Float32Array.of(0.05) });
  await saveNet(
    { layers: [layer], topActive: null, labels: ["rice", "saffron", "milk", "a,b"] },
    path("net.npz"),
  );
  write("one.txt", "rice\n");
  const ask = "suggest net.npz one.txt --layout baskets";
  expect(await output(`${ask} --exclude milk --exclude saffron`)).toBe(
    'sample,node,probability\n0,"a,b",0.5\n',
  );
  expect(await output(`${ask} --among "a,b",saffron --by lift`)).toMatch(
    /^sample,node,probability,lift\n0,saffron,0\.1\d+,\d\.\d+\n0,"a,b",0\.5,1\n$/,
  );
  expect(await run(`${ask} --among "a,b`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--among must be"),
  });
});
