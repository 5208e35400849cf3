import { expect, test } from "vitest";
import { learn, readSamples, saveNet } from "../../src/index.js";
import { workspace } from "./support.js";

const { output, json, run, path, read, write } = workspace({ inProcess: true });
const FLAGS = "--layout pairs --separator \\t --sample-column who --item-column what --split ;";

test("an export's names reach every output", async () => {
  const table = `jam,bread,tea,milk\n${"1,1,0,0\n0,0,1,1\n".repeat(10)}`;
  const { net } = await learn(await readSamples(Buffer.from(table)), { exact: true, weights: "ones" });
  await saveNet(net, path("net.npz"));
  write("export.txt", "day\twhat\twho\nmon\tjam;bread\t=ann\nmon\ttea;milk\tlee, bob\n");

  expect(await output(`info export.txt ${FLAGS}`)).toContain(
    'Names: bread, jam, milk, tea\nSample names: =ann, "lee, bob"\n',
  );
  expect(await output(`suggest net.npz export.txt ${FLAGS} --top 1`)).toMatch(
    /^sample,node,probability\n'=ann,.*\n"lee, bob",/,
  );
  expect(await json(`evaluate net.npz export.txt ${FLAGS} -o rows.csv`)).not.toHaveProperty("sampleNames");
  expect(String(read("rows.csv"))).toMatch(/^sample,logLikelihood\n'=ann,-.*\n"lee, bob",-/);
  await output(`encode net.npz export.txt ${FLAGS} --sample-names -o codes.csv`);
  await output("decode net.npz codes.csv --sample-names -o clean.csv");
  expect(String(read("clean.csv"))).toBe(
    `"sample","jam","bread","tea","milk"\n"'=ann",1,1,0,0\n"lee, bob",0,0,1,1\n`,
  );
});

test("a bad reading option is named as its flag", async () => {
  expect(await run("info - --value-column 3", "1,2,3\n")).toMatchObject({
    code: 2,
    stderr: "cofire: --value-column needs --layout pairs\n",
  });
});
