import { type FileHandle, mkdir, open, readdir, readFile, truncate } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { badInput } from "../errors.js";
import { writeAtomically } from "../io/atomic.js";
import { fileError } from "../io/bytes.js";
import { isOutput } from "./folder.js";
import { layOut, trialsOf } from "./plan.js";
import { essenceOf, type FullSweep, sweepSchema, trialSchema } from "./sweep.js";
import type { Measurement, Trial } from "./trial/trial.js";

const NAME = "journal.jsonl";
/**
 * Format 1 gave each trial by its place in the heading's sweep. Format 2 spells it out, so a sweep can grow. Format 3
 * adds trials that were stopped, and those without a learner.
 */
const FORMAT = 3;

interface Entry extends Measurement {
  readonly trial: Trial;
}

/** A folder's record of measured trials: a line of JSON with the sweep that began it, then a line per trial. */
export class Journal {
  /** By `keyOf` their trial. */
  readonly #entries = new Map<string, Entry[]>();

  private constructor(
    private readonly path: string,
    private readonly file: FileHandle,
    entries: readonly Entry[],
  ) {
    for (const entry of entries) this.#add(entry);
  }

  /** Opens the folder's journal, or starts one. A folder whose results share no trial with these is refused. */
  static async open(
    folder: string,
    { title: _, ...sweep }: FullSweep,
    trials: readonly Trial[],
  ): Promise<Journal> {
    const path = join(folder, NAME);
    try {
      await mkdir(folder, { recursive: true });
      const names = await readdir(folder);
      if (!names.includes(NAME)) {
        const taken = names.find(isOutput);
        if (taken)
          throw badInput(folder, `holds ${taken}, which this sweep would replace; choose another folder`);
        await writeAtomically(path, linesOf(sweep, []));
      }
      const bytes = await readFile(path);
      // A kill may have cut the last line short. Its trial is run again.
      const whole = bytes.subarray(0, bytes.lastIndexOf("\n") + 1);
      const { format, first, entries } = parse(path, whole.toString());
      if (!isRelated(entries, trials)) {
        const changed = Object.entries(sweep).find(
          ([key, value]) =>
            !GROWING.includes(key) && !isDeepStrictEqual(value, first[key as keyof FullSweep]),
        );
        const cause = `holds another sweep, which differs in "${changed?.[0] ?? "vary"}"`;
        throw badInput(folder, `${cause}; choose another folder`);
      }
      if (format !== FORMAT) await writeAtomically(path, linesOf(first, entries));
      else if (whole.length < bytes.length) await truncate(path, whole.length);
      return new Journal(path, await open(path, "a"), entries);
    } catch (error) {
      throw fileError(folder, error, "used as a folder");
    }
  }

  /** The trial's result, if it has been measured with the same counts, and was not stopped sooner than it would be now. */
  find(trial: Trial): Measurement | undefined {
    return this.#like(trial).findLast(
      ({ trial: { maxSamples, samples }, stopped }) =>
        maxSamples === trial.maxSamples &&
        isDeepStrictEqual(samples, trial.samples) &&
        (!stopped || stopped.seconds >= (trial.maxSeconds ?? Number.POSITIVE_INFINITY)),
    );
  }

  /** The trial, with the runs that were made of it under other counts. */
  withEarlierRuns(trial: Trial): Trial {
    const earlier = this.#like(trial).map(({ trial: { maxSamples }, runs }) => ({ maxSamples, runs }));
    return earlier.length > 0 ? { ...trial, earlier } : trial;
  }

  /** Resolves once the measurement is on the disk. */
  async record(trial: Trial, measurement: Measurement): Promise<void> {
    const entry = { trial, ...measurement };
    this.#add(entry);
    try {
      await this.file.appendFile(`${JSON.stringify(entry)}\n`);
      await this.file.datasync();
    } catch (error) {
      throw fileError(this.path, error, "written");
    }
  }

  close(): Promise<void> {
    return this.file.close();
  }

  #like(trial: Trial): Entry[] {
    return this.#entries.get(keyOf(trial)) ?? [];
  }

  #add(entry: Entry): void {
    this.#entries.set(keyOf(entry.trial), [...this.#like(entry.trial), entry]);
  }
}

/** The keys of a sweep whose change never makes it another. */
const GROWING = ["trials", "samples", "maxSamples", "maxSeconds"];

/** Equal for trials with the same net, stream, learner and success. */
function keyOf({ settings, versions, seed, success }: Trial): string {
  return JSON.stringify([essenceOf(settings), versions?.method, versions?.nets, seed, success]);
}

/** A new version of a plugin still belongs to the sweep. */
function isRelated(entries: readonly Entry[], trials: readonly Trial[]): boolean {
  const anyVersion = (trial: Trial): string => keyOf({ ...trial, versions: undefined });
  const recorded = new Set(entries.map(({ trial }) => anyVersion(trial)));
  return recorded.size === 0 || trials.some((trial) => recorded.has(anyVersion(trial)));
}

function linesOf(sweep: FullSweep, entries: readonly Entry[]): string[] {
  return [{ format: FORMAT, sweep }, ...entries].map((line) => `${JSON.stringify(line)}\n`);
}

function parse(path: string, text: string): { format: number; first: FullSweep; entries: Entry[] } {
  const [heading, ...lines] = text.split("\n").slice(0, -1).map(parseLine);
  const { data: first } = sweepSchema.safeParse(heading?.sweep);
  const format = heading?.format;
  if (first === undefined || (format !== 1 && format !== 2 && format !== FORMAT)) {
    throw badInput(path, `line 1: expected a sweep's journal of format 1 to ${FORMAT}`);
  }
  const numbered = format === 1 ? trialsOf(layOut(first, path)) : undefined;
  const entries = lines.flatMap((line, i): Entry[] => {
    // Format 1 also holds failures, and took a net in which nothing shows for a success with a floor of 1.
    if (numbered && (line.error !== undefined || line.floor === 1)) return [];
    const trial = numbered ? numbered[line.trial as number] : trialSchema.safeParse(line.trial).data;
    if (trial && Array.isArray(line.runs)) return [{ ...line, trial } as Entry];
    throw badInput(path, `line ${i + 2} is damaged; delete that line to run its trial again`);
  });
  return { format, first, entries };
}

function parseLine(text: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(text));
  } catch {
    return {};
  }
}
