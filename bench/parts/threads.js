// One net at 1, 2, 4… threads, and the speed-up that the main thread's share allows.
import { measurePoints, shapeOf } from "../harness/points.js";

const CORES = [16, 64];

export function threads(options) {
  const { quick, method, samples = quick ? 20_000 : 100_000 } = options;
  const widths = options.widths?.[0] ?? (quick ? [4096, 4096] : [16_384, 16_384]);
  const shape = shapeOf(widths, options, Math.ceil(widths[0] / 256));
  const counts = [];
  for (let count = 1; count < options.threads; count *= 2) counts.push(count);
  const points = [...counts, options.threads].map((count) => ({ shape, samples, method, threads: count }));
  const measured = measurePoints("Threads", points);
  const results = measured.map((result) => ({ ...result, speedUp: measured[0].seconds / result.seconds }));
  const mainShare = results[0]?.mainSeconds / results[0]?.seconds;
  const allowed = (cores) => 1 / (mainShare + (1 - mainShare) / cores);
  const limits = Object.fromEntries(CORES.map((cores) => [cores, allowed(cores)]));
  const subtitle = `The main thread takes ${(100 * mainShare).toFixed(1)}% of the time`;
  console.log(`${options.threads} threads are ${results.at(-1)?.speedUp.toFixed(2)}× as fast as one.`);
  console.log(
    `${subtitle}, which allows ${CORES.map((cores) => `${limits[cores].toFixed(1)}× on ${cores} cores`).join(" and ")}.`,
  );
  const values = results.flatMap(({ threads, speedUp }) => [
    { threads, speedUp, line: "measured" },
    { threads, speedUp: allowed(threads), line: "Amdahl's limit" },
  ]);
  const chart = {
    title: { text: "Speed-up from threads", subtitle },
    width: 360,
    height: 260,
    data: { values },
    mark: { type: "line", point: true },
    encoding: {
      x: { field: "threads", type: "quantitative", title: "Threads", axis: { tickMinStep: 1 } },
      y: { field: "speedUp", type: "quantitative", title: "Speed ÷ one thread's" },
      color: { field: "line", title: null },
    },
  };
  return { figures: { results, mainShare, limits }, chart };
}
