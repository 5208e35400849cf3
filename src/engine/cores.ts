import { readFileSync } from "node:fs";
import { availableParallelism, totalmem } from "node:os";
import { join } from "node:path";

/** The cores that this process can keep busy. Node 20 counts those that it may run on, and ignores a CPU quota. */
export function usableCores(): number {
  return Math.min(availableParallelism(), Math.ceil(cpuQuota("/")));
}

/** In bytes. Node sees a limit on the process's own control group, and none on a group above it. */
export function usableMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY, memoryLimit("/"));
}

/** In cores. */
export function cpuQuota(root: string): number {
  return tightest(root, "cpu", quotaInVersion1, quotaInVersion2);
}

/** In bytes. */
export function memoryLimit(root: string): number {
  return tightest(
    root,
    "memory",
    (group) => Number(read(group, "memory.limit_in_bytes")),
    (group) => Number(read(group, "memory.max")),
  );
}

type LimitOf = (group: string) => number;

/** The least limit of the process's control group and those above it. Infinite if there is none. */
function tightest(root: string, controller: string, inVersion1: LimitOf, inVersion2: LimitOf): number {
  const mount = join(root, "sys/fs/cgroup");
  const limits = read(root, "proc/self/cgroup")
    .split("\n")
    .flatMap((line) => {
      const [, controllers, path] = /^\d+:([^:]*):(.*)/.exec(line) ?? [];
      if (controllers === "") return ancestry(mount, path).map(inVersion2);
      if (!controllers?.split(",").includes(controller)) return [];
      return ancestry(join(mount, controller), path).map(inVersion1);
    });
  // No limit is written as "max" or as -1.
  return Math.min(...limits.filter((limit) => limit > 0));
}

/** A container often has its own group mounted at the top, and none of the folders that `path` names. */
function ancestry(mount: string, path: string): string[] {
  const names = path.split("/");
  return names.map((_, last) => join(mount, ...names.slice(0, last + 1)));
}

function quotaInVersion2(group: string): number {
  const [quota, period] = read(group, "cpu.max").split(" ");
  return Number(quota) / Number(period);
}

function quotaInVersion1(group: string): number {
  return Number(read(group, "cpu.cfs_quota_us")) / Number(read(group, "cpu.cfs_period_us"));
}

/** A file that is missing, as all are outside Linux, sets no limit. */
function read(folder: string, name: string): string {
  try {
    return readFileSync(join(folder, name), "utf8");
  } catch {
    return "";
  }
}
