// node point.js JSON: plants one net, learns it from simulated samples, and prints the figures as JSON.
// Each point gets a process of its own, so that the peak memory is its alone.
import { createEngine, generate, learn, score, simulate, summarize } from "../../dist/index.js";

/** Samples whose non-zeros stand for all. */
const COUNTED = 4096;

const { shape, samples: count, method, order, threads } = JSON.parse(process.argv[2]);
const engine = createEngine({ threads });
const learner = method === "paper" ? (await import("../../dist/paper/index.js")).learnLayerwise : learn;
const truth = await generate({ ...shape, seed: 1, engine });
const some = await summarize(simulate(truth, { count: Math.min(count, COUNTED), seed: 2 }), { engine });

const [start, loop] = [performance.now(), performance.eventLoopUtilization()];
const told = method === "paper" ? { ...shape, order } : {};
const { net, report } = await learner(simulate(truth, { count, seed: 2 }), { ...told, engine });
const seconds = (performance.now() - start) / 1000;
const mainSeconds = performance.eventLoopUtilization(loop).active / 1000;

const { layers } = await score(truth, net, { engine });
await engine.close();
console.log(
  JSON.stringify({
    nonZeros: Math.round((some.nonZeros / some.rows) * count),
    seconds,
    mainSeconds,
    phases: report.seconds,
    peakMemory: report.peakMemory,
    exactPositive: Math.min(
      ...layers.slice(0, truth.layers.length).map(({ exactPositive }) => exactPositive),
    ),
    spuriousUnits: layers.reduce((sum, { spuriousUnits }) => sum + spuriousUnits, 0),
  }),
);
