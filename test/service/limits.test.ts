import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { cpuQuota } from "../../src/engine/cores.js";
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
