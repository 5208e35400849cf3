import { accessSync, constants, existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { badInput } from "../errors.js";

/**
 * Refuses an output that could not be written, or that would replace one of the command's `other` files. It is
 * called before the work starts, so that a typing mistake doesn't cost a long run.
 */
export function checkOutput(path: string, ...others: (string | undefined)[]): void {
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
}

/** The same for samples or codes, whose format follows from the name. */
export function checkSamplesOutput(path: string, ...others: (string | undefined)[]): void {
  checkOutput(path, ...others);
  if (![".npz", ".npy", ".csv"].includes(extname(path).toLowerCase())) {
    throw badInput(path, "the name must end in .npz, .npy or .csv, which picks the format");
  }
}

/** The same for a model. A name such as `table.csv` is a slip, and may well be that of the user's data. */
export function checkModelOutput(path: string, ...others: (string | undefined)[]): void {
  checkOutput(path, ...others);
  if ([".npy", ".csv"].includes(extname(path).toLowerCase())) {
    throw badInput(path, "a model is written as .npz; cofire show --edges writes its edges as CSV");
  }
}

/** The same for CSV. Under a name such as `rows.npy`, it would only fail later, in the program that opens it. */
export function checkTableOutput(path: string, ...others: (string | undefined)[]): void {
  checkOutput(path, ...others);
  if ([".npy", ".npz"].includes(extname(path).toLowerCase()))
    throw badInput(path, "is written as CSV, so end its name in .csv");
}

/** Of the formats for samples, only CSV has a place for their names. */
export function checkNamesOutput(path: string): void {
  if (extname(path).toLowerCase() !== ".csv") throw badInput(path, "--sample-names needs a .csv file");
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** One spelling for all the paths of a file, whether it exists or not. */
function locate(path: string): string {
  if (existsSync(path)) return statSync(path).isFile() ? realpathSync(path) : path;
  return isFolder(dirname(path)) ? join(realpathSync(dirname(path)), basename(path)) : path;
}
