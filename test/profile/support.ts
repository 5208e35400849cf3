import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";

/** Eight trials of a fraction of a second each. */
export const SMALL = {
  family: { widths: [24, 128], degree: 16, wiring: "regular" },
  vary: { active: [2, 3] },
  trials: 4,
  success: "positive",
  maxSamples: 5000,
};

export const ALL_OF_SMALL = ["2/0", "2/1", "2/2", "2/3", "3/0", "3/1", "3/2", "3/3"];

/** The trials that a folder's journal holds, in its order, each as its active units and its number. */
export function recorded(folder) {
  const path = join(folder, "journal.jsonl");
  const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(1, -1) : [];
  return lines
    .map((line) => JSON.parse(line).trial)
    .map(({ settings, seed }) => `${settings.active}/${seed % 10_000}`);
}

export const until = (condition) => vi.waitUntil(condition, { timeout: 100_000, interval: 5 });
