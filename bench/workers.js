// node bench/workers.js [SWEEP.json]
// Times one sweep with one worker and with two, of one thread each, on a Redis server of its own.
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { profile } from "../dist/profile/index.js";
import { withCluster } from "./cluster.js";

const SWEEP = process.argv[2] ?? {
  family: { widths: [512, 512], degree: 24, wiring: "regular" },
  vary: { active: [4, 8] },
  trials: 32,
  maxSamples: 100_000,
};

const scratch = await mkdtemp(join(tmpdir(), "cofire-workers-"));
try {
  const [one, two] = [await timeSweep(1), await timeSweep(2)];
  console.log(`two workers are ${(one.seconds / two.seconds).toFixed(2)}× as fast as one`);
  if (one.summary !== two.summary) throw new Error("the two sweeps' results differ");
} finally {
  await rm(scratch, { recursive: true });
}

/** From the first trial handed out to the last file written, with workers that have run nothing yet. */
function timeSweep(count) {
  return withCluster(count, async (redis) => {
    const output = join(scratch, String(count));
    let began;
    await profile(SWEEP, { output, redis, onProgress: () => (began ??= performance.now()) });
    const seconds = (performance.now() - began) / 1000;
    console.log(`${count} × 1 thread: ${seconds.toFixed(1)} s`);
    return { seconds, summary: await readFile(join(output, "summary.json"), "utf8") };
  });
}
