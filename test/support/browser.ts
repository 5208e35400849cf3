import { spawnSync } from "node:child_process";
import { chromium } from "playwright-core";

const executablePath = spawnSync("which", ["chromium"], { encoding: "utf8" }).stdout?.trim();

/** For `describe.skipIf`. CI installs the browser, so there its absence is a failure. */
export const noBrowser = !executablePath && !process.env.CI;

if (noBrowser) console.warn("chromium is not on the PATH, so the tests of pages are skipped");

/** Headless Chromium that makes no requests of its own. */
export function launchBrowser() {
  return chromium.launch({
    executablePath,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
}
