import type { Progress } from "../engine/job.js";

export interface ProgressBar {
  update(progress: Progress): void;
  /** Takes the bar off the screen until the next update. */
  clear(): void;
}

/** Work that ends sooner than this needs no bar. */
const QUIET_MILLISECONDS = 500;

/** A bar on standard error, if that is a terminal. */
export async function createProgressBar(): Promise<ProgressBar | undefined> {
  if (!process.stderr.isTTY || process.env.TERM === "dumb") return undefined;
  const { SingleBar } = await import("cli-progress");
  // With `linewrap`, the bar leaves the terminal's modes alone, so nothing has to restore them.
  const bar = new SingleBar({
    format: "[{bar}] {percentage}% {phase}",
    barsize: 30,
    clearOnComplete: true,
    linewrap: true,
  });
  return {
    update({ phase, fraction }: Progress): void {
      if (bar.isActive) bar.update(fraction, { phase });
      else if (performance.now() > QUIET_MILLISECONDS) bar.start(1, fraction, { phase });
    },
    clear: () => bar.stop(),
  };
}
