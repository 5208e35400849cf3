import { expect, test } from "vitest";
import { workspace } from "./support.js";

const { run, output, json } = workspace({ inProcess: true });
const MATRIX = "1,1,1\n1,1,0\n0,1,1\n1,1,0\n";

test("count prints each set's nodes, then its count", async () => {
  expect(await output("count - --order 2 --min-count 2", MATRIX)).toBe("0,1,3\n1,2,2\n");
  expect(await json("count - --order 3", MATRIX)).toEqual([{ nodes: [0, 1, 2], count: 1 }]);
});

test("count goes by name, and names stay text", async () => {
  const table = '"a,b",=c,d\u001b\n1,1,0\n1,1,0\n0,1,1\n';
  expect(await output("count -", table)).toBe(`"a,b",'=c,2\n'=c,d\\u001b,1\n`);
});

test("info says what was read, under each of the reading flags", async () => {
  expect(await json("info - --transpose --binarize 1", "2,0,0\n3,5,1\n")).toEqual({
    rows: 3,
    columns: 2,
    nonZeros: 3,
    sum: 3,
    kind: "binary",
  });
  expect(await output("info - --layout baskets", "jam,tea\ntea\n")).toBe(
    "standard input: 2 samples of 2 nodes, with binary values\nNot zero: 3 (75%), with a sum of 3\nNames: jam, tea\n",
  );
});

test("warnings go to standard error, and leave the JSON whole", async () => {
  const { code, stdout, stderr } = await run("info - --json", "2,0,0\n3,5,1\n");
  expect([code, JSON.parse(stdout).sum]).toEqual([0, 11]);
  expect(stderr).toMatch(/^cofire: warning: .*--binarize.*\n$/);
});
