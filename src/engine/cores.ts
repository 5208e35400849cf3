import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";

/** The cores that this process can keep busy. Node 20 counts those that it may run on, and ignores a CPU quota. */
export function usableCores(): number {
  return Math.min(availableParallelism(), Math.ceil(cpuQuota("/")));
}

/** In cores, the tightest quota of the process's control group and those above it. Infinite if there is none. */
export function cpuQuota(root: string): number {
  const quotas = read(root, "proc/self/cgroup")
    .split("\n")
    .flatMap((line) => {
      const [, controllers, path] = /^\d+:([^:]*):(.*)/.exec(line) ?? [];
      if (controllers === "") return ancestry(join(root, "sys/fs/cgroup"), path).map(quotaInVersion2);
      if (!controllers?.split(",").includes("cpu")) return [];
      return ancestry(join(root, "sys/fs/cgroup/cpu"), path).map(quotaInVersion1);
    });
  // No quota is written as "max" or as -1.
  return Math.min(...quotas.filter((cores) => cores > 0));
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
