import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { batches, readSamples, toSamples, writeSamples } from "../../src/index.js";
import { indptrOf } from "../../src/io/write-samples.js";
import { coinFlips, samplesOf } from "../support/matrices.js";
import { expectRefusal, matrices, npy, read, scratchFolder } from "./support.js";

const { folder, put } = scratchFolder();

test.each(["npz", "npy", "csv"])("what is written as .%s reads back", async (extension) => {
  const real = fc.float({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
  await fc.assert(
    fc.asyncProperty(fc.oneof(matrices(fc.nat(1)), matrices(real)), async (rows) => {
      await writeSamples(samplesOf(rows), `${folder}/a.${extension}`);
      expect((await read(`${folder}/a.${extension}`)).rows).toEqual(rows);
    }),
    { numRuns: 20 },
  );
});

test("a matrix larger than the write buffers reads back", async () => {
  const samples = samplesOf(coinFlips(3000, 400, 0.5));
  await writeSamples(samples, `${folder}/large.npz`);
  const indicesOf = async (source) =>
    buffer(Readable.from(batches(source)).map(({ indices }) => Buffer.from(indices.slice().buffer)));
  expect((await indicesOf(await readSamples(`${folder}/large.npz`))).equals(await indicesOf(samples))).toBe(
    true,
  );
});

test("codes without units keep their rows", async () => {
  await writeSamples(samplesOf([[], []]), `${folder}/none.npz`);
  expect((await read(`${folder}/none.npz`)).rows).toEqual([[], []]);
});

test("offsets past 2^31 are written in 64 bits", async () => {
  const { descr, chunks } = indptrOf(
    Readable.from([Buffer.from(Float64Array.of(0, 2 ** 31).buffer)]),
    2 ** 31,
  );
  expect([descr, (await buffer(chunks)).readBigInt64LE(8)]).toEqual(["<i8", 2n ** 31n]);
});

test("labels stay text in CSV, and read back", async () => {
  const path = `${folder}/labels.csv`;
  await writeSamples(await toSamples([[-1, 0.1, 0]], { labels: ["=1+1", 'a,"b"', "12"] }), path);
  expect(readFileSync(path, "utf8")).toBe(`"'=1+1","a,""b""","12"\n-1,0.1,0\n`);
  expect((await read(path)).labels).toEqual(["=1+1", 'a,"b"', "12"]);
  await writeSamples(await toSamples([[1, 1]], { labels: ["0", "1"] }), path);
  expect(await read(path)).toMatchObject({ labels: ["0", "1"], rows: [[1, 1]] });
});

test.each(["npz", "npy", "csv"])(
  "a failure or an abort leaves the old .%s and nothing else",
  async (extension) => {
    mkdirSync(`${folder}/${extension}`);
    const path = put(`${extension}/out.${extension}`, "old");
    const lateNaN = await readSamples(
      npy("<f4", [3e6, 1], Buffer.concat([Buffer.alloc(1200, 64), Buffer.alloc(12e6 - 1200, 255)])),
      { asIs: true },
    );
    await expectRefusal(writeSamples(lateNaN, path, { force: true }), /row 301.*NaN/);
    const stop = new AbortController();
    const options = { force: true, signal: stop.signal, onProgress: () => stop.abort("enough") };
    await expect(writeSamples(samplesOf(coinFlips(1000, 4, 0.5)), path, options)).rejects.toBe("enough");
    expect(readdirSync(`${folder}/${extension}`)).toEqual([`out.${extension}`]);
    expect(readFileSync(path, "utf8")).toBe("old");
  },
);

test("writes through a link, and names a path that it cannot write", async () => {
  const samples = samplesOf([[1, 0]]);
  symlinkSync(put("target.csv", "0,0\n"), `${folder}/link.csv`);
  await writeSamples(samples, `${folder}/link.csv`);
  expect(readFileSync(`${folder}/target.csv`, "utf8")).toBe("1,0\n");
  await expectRefusal(writeSamples(samples, `${folder}/none/a.npy`), /none\/a\.npy: cannot be written/);
  await expectRefusal(writeSamples(samples, `${folder}/a.txt`), /\.npz, \.npy or \.csv/);
});
