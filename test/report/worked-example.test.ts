import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { workspace } from "../cli/support.js";

const { output, read, write } = workspace({ inProcess: true });
const source = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const linesOf = (text) => text.trimEnd().split(/\r?\n/);

test("the commands of docs/your-data.md print and write what it says", async () => {
  const table = source("examples/access.csv");
  write("access.csv", table);
  let printed = "";
  for (const [, language, block] of source("docs/your-data.md").matchAll(/^```(\w+)\n(.*?)^```/gms)) {
    if (language === "csv") expect(table).toContain(block);
    if (language === "text") expect(linesOf(printed)).toEqual(expect.arrayContaining(linesOf(block)));
    if (language !== "sh") continue;
    for (const line of linesOf(block)) printed = await output(line.replace(/^cofire /, ""));
  }
  expect(printed.match(/^ {2}unit /gm)).toHaveLength(7);

  expect(linesOf(String(read("codes.csv")))[0].split(",")).toHaveLength(5);
  expect(String(read("page.html"))).toMatch(/Left unexplained.*<li>payroll/s);
  const given = linesOf(table)
    .slice(1)
    .flatMap((line) => line.split(",").slice(1));
  const clean = linesOf(String(read("clean.csv")))
    .slice(1)
    .flatMap((line) => line.split(","));
  expect(given.filter((cell, i) => cell !== clean[i])).toEqual(["1", "1", "1"]);
});
