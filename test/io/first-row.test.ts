import { expect, test } from "vitest";
import { readSamples } from "../../src/index.js";

const usual = Array.from({ length: 60 }, (_, i) => ["tea,milk", "tea,milk,eggs,flour", "eggs,flour"][i % 3]);
const read = (first) => readSamples(Buffer.from([first, ...usual].join("\n")), { layout: "baskets" });

test("a first basket of new names is a sample, unless it has the shape of a title or a header", async () => {
  expect((await read("root,sudo,vault")).rows).toBe(61);
  for (const first of ["Einkauf", "eins,zwei,drei,vier"])
    await expect(read(first)).rejects.toThrow("occur nowhere else");
});
