/* The worked example of docs/real-tables.md, through the command line. */

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadNet, saveNet } from "../../src/index.js";
import { workspace } from "./support.js";

const { output, json, run, read, write, path } = workspace({ inProcess: true });
for (const name of ["baskets.txt", "new-baskets.txt"])
  write(name, readFileSync(new URL(`../../examples/${name}`, import.meta.url)));
const learned = await output("learn baskets.txt --layout baskets --soft -o shop.npz");

test("learn finds the six kinds of shopping, and show lists each by its children", async () => {
  expect(learned).toContain("held-out samples");
  const shown = await output("show shop.npz");
  expect(shown.match(/^ {2}unit /gm)).toHaveLength(6);
  expect(shown).toMatch(/\+ ((soap|sponges|bin bags|bleach) \([\d.]+\)(, |$)){4}/m);
});

test("evaluate prints both figures, and writes one for each row", async () => {
  const result = await json("evaluate shop.npz new-baskets.txt --layout baskets -o rows.csv");
  expect(result).toMatchObject({ samples: 300, bound: true });
  expect(result.logLikelihood).toBeGreaterThan(result.independent + 2);
  const [header, ...rows] = String(read("rows.csv")).trim().split("\n");
  expect(header).toBe("sample,logLikelihood");
  expect(rows.reduce((sum, row) => sum + Number(row.split(",")[1]), 0) / 300).toBeCloseTo(
    result.logLikelihood,
    2,
  );
  expect(await output("evaluate shop.npz new-baskets.txt --layout baskets")).toContain("a lower bound");
});

test("suggest and audit print CSV by name", async () => {
  const basket = "soap,sponges,bin bags,vanilla\n";
  expect(await output("suggest shop.npz - --layout baskets --top 1", basket)).toMatch(
    /^sample,node,probability\n0,bleach,0\.\d+\n$/,
  );
  expect(await json("audit shop.npz - --layout baskets --top 1", basket)).toMatchObject([
    { sample: 0, node: "vanilla" },
  ]);
});

test("a name stays text in that CSV", async () => {
  const net = await loadNet(path("shop.npz"));
  await saveNet(
    { ...net, labels: net.labels.map((label) => (label === "bin bags" ? '=SUM(1,"2")' : label)) },
    path("odd.npz"),
  );
  expect(await output("suggest odd.npz - --layout baskets --top 3", "soap,sponges,bleach\n")).toContain(
    `0,"'=SUM(1,""2"")",`,
  );
});

test("encode writes probabilities", async () => {
  const written = await json("encode shop.npz new-baskets.txt --layout baskets --probabilities -o codes.npy");
  expect(written).toEqual({ rows: 300, columns: 6, kind: "real" });
});

test.each([
  ["learn - --soft -o x.npz", "--binarize"],
  ["learn - --binarize 0 --units 3 -o x.npz", "--units needs --soft"],
  ["learn - --binarize 0 --soft --exact -o x.npz", "--exact does not go with --soft"],
  ["learn - --soft --method paper -o x.npz", "--soft is not for --method paper"],
  ["evaluate shop.npz - -o rows.npy", "written as CSV"],
  ["encode shop.npz - -o shop.npz", "given twice"],
])("%s is refused", async (line, message) => {
  expect(await run(line, "0,2\n1,0\n")).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
