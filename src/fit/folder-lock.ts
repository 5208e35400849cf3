import { stat } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { badInput } from "../errors.js";
import { fileError } from "../io/bytes.js";

/** The holder touches its lock this often, and one that is not touched for `stale` was left by a killed run. */
const MILLISECONDS = { update: 1000, stale: 5000, poll: 100 };

export interface FolderLock {
  /** Throws if the process stood still for so long that another took the folder. */
  check(): void;
  release(): void;
}

/** The library listens for signals as soon as it is loaded, and would end the process. They are the caller's to handle. */
async function loadLibrary(): Promise<typeof import("proper-lockfile")> {
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
  const before = new Set(signals.flatMap((signal) => process.listeners(signal)));
  const library = await import("proper-lockfile");
  for (const signal of signals) {
    for (const listener of process.listeners(signal))
      if (!before.has(listener)) process.removeListener(signal, listener);
  }
  return library.default;
}

/** Waits out a killed run's lock, and refuses the folder as soon as its holder shows a sign of life. */
export async function lockFolder(folder: string, signal?: AbortSignal): Promise<FolderLock> {
  const { lock, unlockSync } = await loadLibrary();
  const { update, stale, poll } = MILLISECONDS;
  const lockfilePath = join(folder, "lock");
  const inUse = badInput(folder, "is in use by another run; wait for that to end, or name another folder");
  let lost = false;
  const onCompromised = (): void => {
    lost = true;
  };
  const check = (): void => {
    signal?.throwIfAborted();
    if (lost) throw inUse;
  };
  for (let firstSeen: number | undefined; ; await sleep(poll)) {
    signal?.throwIfAborted();
    try {
      await lock(folder, { lockfilePath, update, stale, onCompromised });
      // A process that is told to stop may be gone before any promise settles.
      const release = (): void => {
        signal?.removeEventListener("abort", release);
        try {
          if (!lost) unlockSync(folder, { lockfilePath });
        } catch {}
        lost = true;
      };
      signal?.addEventListener("abort", release);
      return { check, release };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ELOCKED")
        throw fileError(folder, error, "used as a folder");
    }
    const touched = (await stat(lockfilePath).catch(() => undefined))?.mtimeMs;
    firstSeen ??= touched;
    if (touched !== undefined && touched !== firstSeen) throw inUse;
  }
}
