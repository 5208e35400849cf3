import type { Job } from "../../engine/job.js";
import type { NameList, Samples } from "../../matrix/samples.js";
import type { TableSettings } from "../read-options.js";

/** One call's reading of one table. */
export interface Reading extends TableSettings {
  readonly job: Job;
  readonly name: string;
  /** Tells the user of something that was passed over or renamed. The file's name is put before the message. */
  warn(message: string): void;
  /**
   * Refuses a reading that may be wrong, unless the user wants the file as it is.
   *
   * @param otherwise the flag that says that the reading is right, where there is a narrower one than `--as-is`
   */
  doubt(message: string, otherwise?: string): void;
}

export interface Line {
  /** Counted from 1, as an editor shows it. */
  readonly number: number;
  /** In Unicode's composed form, so that "é" is one name however it was typed. */
  readonly text: string;
  /** How many empty lines stand directly above it. */
  readonly gap: number;
}

/** Once a text is read, how many empty lines it ends with. */
export interface End {
  gap: number;
}

/** A record of a table. Its fields have no quotes or spaces around them. */
export interface Row extends Line {
  readonly fields: readonly string[];
}

/** A table in any format, before its layout is applied. */
export interface Rows {
  /** The first rows, which `all` repeats. */
  readonly head: readonly Row[];
  readonly all: AsyncGenerator<readonly Row[]>;
  /** In text, what stands between the fields. */
  readonly separator?: string;
  readonly end?: End;
  /** In text, the comment above the first row, if it has the fields to be a header. */
  readonly comment?: Row;
  /** The columns' names, where the format keeps them apart from the rows. */
  readonly header?: Row;
  /** The columns that the format says name the rows. */
  readonly index?: readonly number[];
}

export interface Table {
  readonly samples: Samples;
  readonly sampleNames?: NameList;
  /** Set for a table of fields, as people make them, and not for a bare array of numbers. */
  readonly fielded?: true;
}
