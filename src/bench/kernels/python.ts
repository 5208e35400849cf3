import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { packageFile } from "../../version.js";
import type { Effort, PythonCall, Timed } from "./case.js";

const FOLDER = fileURLToPath(packageFile("src/bench/numpy/"));
const ONE_THREAD = {
  OMP_NUM_THREADS: "1",
  OPENBLAS_NUM_THREADS: "1",
  MKL_NUM_THREADS: "1",
  VECLIB_MAXIMUM_THREADS: "1",
};

async function runTimer(request: object, signal?: AbortSignal): Promise<string> {
  const flags = ["-B", join(FOLDER, "timer.py"), JSON.stringify(request)];
  const env = { ...process.env, ...ONE_THREAD };
  try {
    return (await promisify(execFile)(process.env.PYTHON ?? "python3", flags, { env, signal })).stdout;
  } finally {
    signal?.throwIfAborted();
  }
}

/** The versions of NumPy and SciPy in words, or null if there is no Python with both. */
export function pythonVersions(signal?: AbortSignal): Promise<string | null> {
  return runTimer({}, signal).then(JSON.parse, () => null);
}

/** Times a case's Python baselines on one thread. Arrays travel both ways as raw files. */
export async function timeInPython(
  suite: string,
  { function: name, inputs }: PythonCall,
  effort: Effort,
  signal?: AbortSignal,
): Promise<Timed[]> {
  const folder = await mkdtemp(join(tmpdir(), "cofire-bench-"));
  try {
    const numbers: Record<string, number> = {};
    const arrays: Record<string, string> = {};
    for (const [key, value] of Object.entries(inputs)) {
      if (typeof value === "number") {
        numbers[key] = value;
      } else {
        arrays[key] = value.constructor.name.replace("Array", "").toLowerCase();
        await writeFile(join(folder, key), value);
      }
    }
    const request = { file: join(FOLDER, `${suite}.py`), name, folder, numbers, arrays, ...effort };
    const reply: (Timed & { file: string })[] = JSON.parse(await runTimer(request, signal));
    return await Promise.all(
      reply.map(async ({ file, ...timed }) => ({
        ...timed,
        result: new Float64Array(new Uint8Array(await readFile(file)).buffer),
      })),
    );
  } finally {
    await rm(folder, { recursive: true });
  }
}
