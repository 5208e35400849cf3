import { type FileHandle, mkdir, open, readdir, readFile, truncate } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { badInput } from "../errors.js";
import { writeAtomically } from "../io/atomic.js";
import { fileError } from "../io/bytes.js";
import type { FullSweep } from "./sweep.js";
import type { Outcome } from "./trial/trial.js";

const NAME = "journal.jsonl";
const FORMAT = 1;
/** The names that a sweep writes when it ends. */
const OUTPUT = /^(trials\.csv|summary\.json|index\.html|(success|phase|need)(-[a-z-]+)?\.svg)$/;

/** A folder's record of finished trials: a line of JSON that names the sweep, then a line per trial. */
export class Journal {
  private constructor(
    private readonly path: string,
    private readonly file: FileHandle,
    /** By the trial's place in the plan. */
    readonly outcomes: Map<number, Outcome>,
  ) {}

  /** Opens the journal of this sweep, or starts one. A folder with other results is refused. */
  static async open(folder: string, { title: _, ...sweep }: FullSweep): Promise<Journal> {
    const path = join(folder, NAME);
    const heading = JSON.stringify({ format: FORMAT, sweep });
    try {
      await mkdir(folder, { recursive: true });
      const names = await readdir(folder);
      if (!names.includes(NAME)) {
        const taken = names.find((name) => OUTPUT.test(name));
        if (taken)
          throw badInput(folder, `holds ${taken}, which this sweep would replace; choose another folder`);
        await writeAtomically(path, `${heading}\n`);
      }
      const outcomes = await readOutcomes(folder, path, JSON.parse(heading).sweep);
      return new Journal(path, await open(path, "a"), outcomes);
    } catch (error) {
      throw fileError(folder, error, "used as a folder");
    }
  }

  /** Resolves once the outcome is on the disk. A trial is counted once, however often it was run. */
  async record(trial: number, outcome: Outcome): Promise<void> {
    if (this.outcomes.has(trial)) return;
    this.outcomes.set(trial, outcome);
    try {
      await this.file.appendFile(`${JSON.stringify({ trial, ...outcome })}\n`);
      await this.file.datasync();
    } catch (error) {
      throw fileError(this.path, error, "written");
    }
  }

  close(): Promise<void> {
    return this.file.close();
  }
}

async function readOutcomes(
  folder: string,
  path: string,
  sweep: Record<string, unknown>,
): Promise<Map<number, Outcome>> {
  const bytes = await readFile(path);
  const whole = bytes.subarray(0, bytes.lastIndexOf("\n") + 1);
  const [heading, ...entries] = whole
    .toString()
    .split("\n")
    .slice(0, -1)
    .map((line, i) => parseLine(path, line, i + 1));
  if (heading?.format !== FORMAT)
    throw badInput(path, `line 1: expected a sweep's journal of format ${FORMAT}`);
  const other = Object(heading.sweep);
  const changed = Object.keys({ ...sweep, ...other }).find(
    (key) => !isDeepStrictEqual(sweep[key], other[key]),
  );
  if (changed)
    throw badInput(folder, `holds another sweep, which differs in "${changed}"; choose another folder`);
  // A kill may have cut the last line short. Its trial is run again.
  if (whole.length < bytes.length) await truncate(path, whole.length);
  return new Map(entries.map(({ trial, ...outcome }) => [trial as number, outcome as Outcome]));
}

function parseLine(path: string, text: string, line: number): Record<string, unknown> {
  try {
    const entry = JSON.parse(text);
    if (line === 1 || (Number.isInteger(entry.trial) && (entry.runs || "error" in entry))) return entry;
  } catch {}
  throw badInput(path, `line ${line} is damaged; delete that line to run its trial again`);
}
