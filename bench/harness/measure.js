import { Bench } from "tinybench";
import { ThreadContext } from "../../dist/engine/serve.js";
import { memoryReader } from "../../dist/matrix/memory.js";
import { timeInPython } from "./python.js";

/**
 * A suite is a file in bench/kernels whose default export is an array of cases.
 *
 * @typedef {object} Case
 * @property {string} name
 * @property {(given: { quick: boolean, context: ThreadContext }) => Trial | Promise<Trial>} prepare
 *   Builds the inputs, untimed. `context` is fresh, and has the kernels and their arena.
 *
 * @typedef {object} Trial
 * @property {string} size the inputs, in words
 * @property {Contender} cofire
 * @property {Record<string, Contender>} baselines by name, such as "plain JS"
 * @property {{ function: string, inputs: Record<string, number | ArrayBufferView> }} [python]
 *   A function in the `.py` file beside the suite, and its keyword arguments. See `timer.py`.
 * @property {number} [tolerance] the largest difference allowed, as a share of the largest value; 0 unless given
 *
 * @typedef {Run | { run: Run, finish: (output: any) => ArrayLike<number> }} Contender
 *   `run` is timed. Its output, after the untimed `finish` if there is one, must equal that of the others.
 *
 * @typedef {() => any} Run
 */

/** Each contender runs at least this long and this often. Its best time counts, since noise only adds. */
const EFFORT = { quick: { milliseconds: 50, repeats: 2 }, full: { milliseconds: 1000, repeats: 3 } };

/** Times a case's contenders, and compares each baseline's result with cofire's. */
export async function measureCase({ suite, name, prepare }, { quick, withPython }) {
  const effort = quick ? EFFORT.quick : EFFORT.full;
  const trial = await prepare({ quick, context: new ThreadContext([memoryReader]) });
  const ours = await time(trial.cofire, effort);
  const others = [];
  for (const [name, contender] of Object.entries(trial.baselines ?? {})) {
    others.push({ name, ...(await time(contender, effort)) });
  }
  if (withPython && trial.python) others.push(...(await timeInPython(suite, trial.python, effort)));
  const baselines = others.map(({ name, milliseconds, result }) => ({
    name,
    milliseconds,
    ratio: milliseconds / ours.milliseconds,
    agrees: agree(ours.result, result, trial.tolerance ?? 0),
  }));
  return { suite, name, size: trial.size, milliseconds: ours.milliseconds, baselines };
}

async function time(contender, { milliseconds, repeats }) {
  const { run, finish = (output) => output } =
    typeof contender === "function" ? { run: contender } : contender;
  // The first call doubles as the warm-up.
  const output = run();
  const result = Float64Array.from(finish(await output));
  const bench = new Bench({ time: milliseconds, iterations: repeats, warmup: false, throws: true });
  const [task] = await bench.add("run", run, { async: output instanceof Promise }).run();
  return { milliseconds: task.result.latency.min, result };
}

function agree(ours, theirs, tolerance) {
  const allowed = tolerance * ours.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0);
  return ours.length === theirs.length && ours.every((value, i) => Math.abs(value - theirs[i]) <= allowed);
}
