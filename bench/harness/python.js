import { execFileSync, spawnSync } from "node:child_process";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const PYTHON = process.env.PYTHON ?? "python3";
const ONE_THREAD = {
  OMP_NUM_THREADS: "1",
  OPENBLAS_NUM_THREADS: "1",
  MKL_NUM_THREADS: "1",
  VECLIB_MAXIMUM_THREADS: "1",
};

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

/** The versions of NumPy and SciPy in words, or null if Python lacks either. */
export function pythonVersions() {
  const code = "import numpy, scipy; print(f'NumPy {numpy.__version__}, SciPy {scipy.__version__}')";
  const { status, stdout } = spawnSync(PYTHON, ["-c", code], { encoding: "utf8" });
  return status === 0 ? stdout.trim() : null;
}

/** Times a case's Python baselines on one thread. Arrays travel both ways as raw files. */
export async function timeInPython(suite, { function: name, inputs }, effort) {
  const folder = await mkdtemp(join(tmpdir(), "cofire-bench-"));
  try {
    const numbers = {};
    const arrays = {};
    for (const [key, value] of Object.entries(inputs)) {
      if (typeof value === "number") {
        numbers[key] = value;
      } else {
        arrays[key] = value.constructor.name.replace("Array", "").toLowerCase();
        await writeFile(join(folder, key), value);
      }
    }
    const request = { file: pathOf(`../kernels/${suite}.py`), name, folder, numbers, arrays, ...effort };
    const reply = execFileSync(PYTHON, ["-B", pathOf("timer.py")], {
      input: JSON.stringify(request),
      env: { ...process.env, ...ONE_THREAD },
    });
    return await Promise.all(
      JSON.parse(reply).map(async ({ file, ...timed }) => ({
        ...timed,
        result: new Float64Array(new Uint8Array(await readFile(file)).buffer),
      })),
    );
  } finally {
    await rm(folder, { recursive: true });
  }
}
