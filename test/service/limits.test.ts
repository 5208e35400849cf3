import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { cpuQuota, memoryLimit } from "../../src/engine/cores.js";
import { Workers } from "../../src/engine/workers.js";

function folderOf(files) {
  const root = mkdtempSync(join(tmpdir(), "cofire-limits-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), `${text}\n`);
  }
  return root;
}

test.each([
  ['throw new Error("no room")', "no room"],
  ["process.exit(1)", "it exited"],
])("workers that start with %s fail every request that waits, each time", async (code, cause) => {
  const workers = await Workers.start(join(folderOf({ "worker.mjs": code }), "worker.mjs"), 2);
  const failure = () => workers.run({ task: "any", input: 0 }).catch(({ message }) => message);
  const messages = [...(await Promise.all([failure(), failure()])), await failure()];
  expect(messages).toEqual(Array(3).fill(expect.stringContaining(`died while starting (${cause})`)));
  await workers.destroy();
});

test.runIf(process.platform === "linux")("a limit on address space is named, with the way out", async () => {
  const script = `
    import { generate } from "${new URL("../../dist/index.js", import.meta.url)}";
    for (const units of [8, 8192]) {
      await generate({ widths: [units, 64], degree: 32, active: 1 }).catch((e) => console.log(e.code, e.message));
    }`;
  const limited = ["-c", 'ulimit -v 8388608; exec "$@"', "sh", process.execPath, "--input-type=module", "-e"];
  const { stdout } = await promisify(execFile)("sh", [...limited, script]);
  const refusal = expect.stringMatching(/^WORKER_FAILED .*address space.*ulimit -v/);
  expect(stdout.trim().split("\n")).toEqual([refusal, refusal]);
});

test.each([
  ["no control groups", {}, Number.POSITIVE_INFINITY],
  [
    "no quota",
    { "proc/self/cgroup": "0::/", "sys/fs/cgroup/cpu.max": "max 100000" },
    Number.POSITIVE_INFINITY,
  ],
  ["a container", { "proc/self/cgroup": "0::/", "sys/fs/cgroup/cpu.max": "150000 100000" }, 1.5],
  [
    "a group within a tighter one",
    {
      "proc/self/cgroup": "0::/jobs/mine",
      "sys/fs/cgroup/jobs/cpu.max": "200000 100000",
      "sys/fs/cgroup/jobs/mine/cpu.max": "800000 100000",
    },
    2,
  ],
  [
    "a container on version 1",
    {
      "proc/self/cgroup": "5:cpuset:/\n3:cpu,cpuacct:/docker/1f2e",
      "sys/fs/cgroup/cpu/cpu.cfs_quota_us": "50000",
      "sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000",
    },
    0.5,
  ],
  [
    "no quota on version 1",
    {
      "proc/self/cgroup": "1:cpu:/",
      "sys/fs/cgroup/cpu/cpu.cfs_quota_us": "-1",
      "sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000",
    },
    Number.POSITIVE_INFINITY,
  ],
])("the CPU quota is read with %s", (_, files, cores) => {
  expect(cpuQuota(folderOf(files))).toBe(cores);
});

test.each([
  [{ "proc/self/cgroup": "0::/", "sys/fs/cgroup/memory.max": "max" }, Number.POSITIVE_INFINITY],
  [
    {
      "proc/self/cgroup": "0::/jobs/mine",
      "sys/fs/cgroup/jobs/memory.max": 4096,
      "sys/fs/cgroup/jobs/mine/memory.max": "max",
    },
    4096,
  ],
  [
    {
      "proc/self/cgroup": "4:memory:/jobs/mine",
      "sys/fs/cgroup/memory/jobs/memory.limit_in_bytes": 8192,
      "sys/fs/cgroup/memory/jobs/mine/memory.limit_in_bytes": "9223372036854771712",
    },
    8192,
  ],
])("the memory limit is that of the tightest group above the process (%#)", (files, bytes) => {
  expect(memoryLimit(folderOf(files))).toBe(bytes);
});

test("a task that goes on after its abort loses its thread", async () => {
  const code = "export default ({ input }) => { while (input); return { output: 1 }; };";
  const workers = await Workers.start(join(folderOf({ "worker.mjs": code }), "worker.mjs"), 1);
  const controller = new AbortController();
  const endless = workers.run({ task: "any", input: true }, controller.signal);
  controller.abort();
  await expect(endless).rejects.toThrow("aborted");
  expect(await workers.run({ task: "any", input: false })).toEqual({ output: 1 });
  await workers.destroy();
});

/** Runs the module that knows the package, in a package of this name with these other files, and gives its build. */
async function buildWith(name, files) {
  const root = folderOf({
    "package.json": JSON.stringify({ name, version: "1.2.3", type: "module" }),
    ...files,
  });
  for (const file of ["dist/version.js", "dist/_basics.js", "dist/_rolldown-runtime.js"])
    cpSync(file, join(root, file));
  const script = `console.log((await import("${pathToFileURL(join(root, "dist/version.js"))}")).buildId())`;
  return (await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script])).stdout.trim();
}

test("a build is named by its code and its kernels, wherever it lies", async () => {
  const files = { "dist/learn/fit.js": "1", "dist/kernels.wasm": "1" };
  const changes = [{}, { "docs/api.md": "" }, { "dist/learn/fit.js": "2" }, { "dist/kernels.wasm": "2" }];
  const builds = await Promise.all(changes.map((change) => buildWith("cofire", { ...files, ...change })));
  expect(builds[0]).toMatch(/^1\.2\.3\+[\da-f]{12}$/);
  expect(builds.map((build) => builds.indexOf(build))).toEqual([0, 0, 2, 3]);
});

test("in another package's bundle, the error says what to do", async () => {
  await expect(buildWith("app", {})).rejects.toThrow('tell the bundler to leave "cofire"');
});
