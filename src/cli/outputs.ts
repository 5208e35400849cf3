import { accessSync, constants, existsSync, fstatSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { badInput } from "../errors.js";
import type { Kind, SaveOptions } from "../io/replace.js";

type Others = (string | undefined)[];

/**
 * Refuses an output that could not be written, or that would replace one of the command's `other` files or a file of
 * another kind. It is called before the work starts, so that a typing mistake doesn't cost a long run.
 */
export async function checkOutput(
  run: SaveOptions,
  kind: Kind,
  path: string,
  ...others: Others
): Promise<void> {
  if (path === "" || path === "-") throw badInput(`"${path}"`, "the output must be a file's path");
  if (isFolder(path) || /[\\/]$/.test(path)) throw badInput(path, "is a folder, not a file");
  const folder = dirname(path);
  if (!isFolder(folder)) throw badInput(path, `cannot be written: there is no folder ${folder}`);
  try {
    accessSync(folder, constants.W_OK);
  } catch {
    throw badInput(path, `cannot be written: the folder ${folder} is read-only`);
  }
  if (others.some((other) => other !== undefined && locate(other) === locate(path))) {
    throw badInput(path, "is given twice, and writing it would destroy the other file");
  }
  if (!run.force && isStandardInput(path))
    throw badInput(path, "is also the standard input; to replace it, use --force");
  await (await import("../io/replace.js")).checkReplaceable(path, kind, run);
}

/** The same for samples or codes, whose format follows from the name. */
export function checkSamplesOutput(run: SaveOptions, path: string, ...others: Others): Promise<void> {
  if (![".npz", ".npy", ".csv"].includes(extname(path).toLowerCase()))
    throw badInput(path, "the name must end in .npz, .npy or .csv, which picks the format");
  return checkOutput(run, "samples or codes", path, ...others);
}

/** The same for a model. A name such as `table.csv` is a slip. */
export function checkModelOutput(run: SaveOptions, path: string, ...others: Others): Promise<void> {
  if ([".npy", ".csv"].includes(extname(path).toLowerCase()))
    throw badInput(path, "a model is written as .npz; cofire show --edges writes its edges as CSV");
  return checkOutput(run, "a model", path, ...others);
}

/** The same for likelihoods. Under a name such as `rows.npy`, CSV would only fail in the program that opens it. */
export function checkTableOutput(run: SaveOptions, path: string, ...others: Others): Promise<void> {
  if ([".npy", ".npz"].includes(extname(path).toLowerCase()))
    throw badInput(path, "is written as CSV, so end its name in .csv");
  return checkOutput(run, "a list of likelihoods", path, ...others);
}

/** Of the formats for samples, only CSV has a place for their names. */
export function checkNamesOutput(path: string): void {
  if (extname(path).toLowerCase() !== ".csv") throw badInput(path, "--sample-names needs a .csv file");
}

function isStandardInput(path: string): boolean {
  const [input, file] = [
    fstatSync(0, { bigint: true }),
    existsSync(path) ? statSync(path, { bigint: true }) : undefined,
  ];
  return input.isFile() && input.dev === file?.dev && input.ino === file.ino;
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** One spelling for all the paths of a file, whether it exists or not. */
function locate(path: string): string {
  if (existsSync(path)) return statSync(path).isFile() ? realpathSync(path) : path;
  return isFolder(dirname(path)) ? join(realpathSync(dirname(path)), basename(path)) : path;
}
