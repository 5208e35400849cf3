import { createHash } from "node:crypto";
import { lstat, mkdtemp, readdir, readlink, rm } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";

/** `.cofire-`, the place where the writer runs, its process id, and what `mkdtemp` adds. */
const SCRATCH = /^\.cofire-([0-9a-f]{8})-(\d+)-\w{6}$/;
/** A writer elsewhere can't be asked whether it lives, but no write stands still for a day. */
const ABANDONED_AFTER_MILLISECONDS = 24 * 60 * 60 * 1000;

/** A new hidden folder in `folder`. Those that killed writers left there are removed first. */
export async function makeScratch(folder: string): Promise<string> {
  const here = await place();
  for (const entry of await readdir(folder).catch(() => [])) {
    const [, there, pid] = SCRATCH.exec(entry) ?? [];
    if (pid === undefined) continue;
    const path = join(folder, entry);
    const abandoned = there === here ? !isRunning(Number(pid)) : await isStale(path).catch(() => false);
    if (abandoned) await rm(path, { recursive: true, force: true }).catch(() => {});
  }
  return mkdtemp(join(folder, `.cofire-${here}-${process.pid}-`));
}

/** Process ids mean something only within one machine and, on Linux, one container. */
async function place(): Promise<string> {
  const container = await readlink("/proc/self/ns/pid").catch(() => "");
  return createHash("sha256").update(`${hostname()} ${container}`).digest("hex").slice(0, 8);
}

function isRunning(pid: number): boolean {
  try {
    // Signal 0 only asks.
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

async function isStale(folder: string): Promise<boolean> {
  const paths = [folder, ...(await readdir(folder)).map((file) => join(folder, file))];
  const stats = await Promise.all(paths.map((path) => lstat(path)));
  return stats.every(({ mtimeMs }) => Date.now() - mtimeMs > ABANDONED_AFTER_MILLISECONDS);
}
