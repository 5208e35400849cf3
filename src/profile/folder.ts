import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { Piscina } from "piscina";
import { writeAtomically } from "../io/atomic.js";
import { packageFile } from "../version.js";
import type { Rendered } from "./output/tables.js";
import type { Results, Summary } from "./statistics/summary.js";
import { SETTING_NAMES } from "./sweep.js";

const THREAD_URL = packageFile("dist/profile/output/thread.js").href;
const CHART = new RegExp(`^(success|phase|need)(-(${SETTING_NAMES.join("|")}))*\\.(svg|vl\\.json)$`);
/** While trials run, the tables are written at most this often, and take at most this share of the time. */
const DRAFTS = { milliseconds: 2000, share: 0.05 };

/** Whether a sweep may write a file of this name. */
export function isOutput(name: string): boolean {
  return ["trials.csv", "summary.json", "index.html"].includes(name) || CHART.test(name);
}

/** The tables and charts in a sweep's folder. They are made on a thread of their own, since that takes seconds. */
export class Folder {
  readonly #pool = new Piscina({ filename: THREAD_URL, minThreads: 1, maxThreads: 1, atomics: "disabled" });
  #timer: NodeJS.Timeout | undefined;
  #pause = DRAFTS.milliseconds;
  #drafting: Promise<unknown> = Promise.resolve();

  /** @param results whose outcomes fill in as the sweep runs */
  constructor(
    private readonly path: string,
    private readonly results: Results,
  ) {
    this.#pool.on("error", () => {});
  }

  /** Has the tables brought up to date before long, so that a kill leaves them nearly whole. */
  draftSoon(): void {
    this.#timer ??= setTimeout(() => this.draft(), this.#pause);
  }

  /** Writes the tables of the trials so far. The journal holds those too, so a failure here loses nothing. */
  async draft(): Promise<void> {
    this.#cancelDraft();
    this.#drafting = this.#drafting.then(async () => {
      const start = performance.now();
      await this.#write("tables").catch(() => {});
      this.#pause = Math.max(DRAFTS.milliseconds, (performance.now() - start) / DRAFTS.share);
    });
    await this.#drafting;
  }

  /** Writes everything, and removes the charts that the sweep no longer has. */
  async finish(signal?: AbortSignal): Promise<Summary> {
    this.#cancelDraft();
    await this.#drafting;
    const { summary, files } = await this.#write("everything", signal);
    for (const name of await readdir(this.path)) {
      if (CHART.test(name) && !(name in files)) await rm(join(this.path, name));
    }
    return summary;
  }

  close(): Promise<void> {
    this.#cancelDraft();
    return this.#pool.destroy();
  }

  #cancelDraft(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  async #write(name: "tables" | "everything", signal?: AbortSignal): Promise<Rendered> {
    const rendered: Rendered = await this.#pool
      .run(this.results, { name, signal })
      .finally(() => signal?.throwIfAborted());
    for (const [file, content] of Object.entries(rendered.files)) {
      await writeAtomically(join(this.path, file), content, signal);
    }
    return rendered;
  }
}
