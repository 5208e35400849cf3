/* An output takes the place of an earlier output of its kind, and of no other file. */

import { stat } from "node:fs/promises";
import { Job, type RunOptions } from "../engine/job.js";
import { badInput } from "../errors.js";
import { checkFlag } from "../options.js";
import { CHUNK_BYTES, readOnce, stampOf } from "./bytes.js";
import { isModel } from "./model/format.js";

export interface SaveOptions extends RunOptions {
  /** Replaces a file of another kind, such as a table with a model. */
  force?: boolean;
}

/** How each kind of text that cofire writes begins. */
const TEXTS = {
  "a page": /^<!doctype html>/,
  "a list of edges": /^layer,unit,child,weight\b/,
  "a list of likelihoods": /^sample,logLikelihood\n/,
  "benchmark results": /^\{\s*"version":.*"machine":/s,
};

export type Kind = "a model" | "samples or codes" | keyof typeof TEXTS;

export async function checkReplaceable(path: string, kind: Kind, { force }: SaveOptions): Promise<void> {
  const stats = checkFlag("force", force) ? undefined : await stat(path).catch(() => undefined);
  if (!stats?.isFile() || stats.size === 0) return;
  const bytes = { name: path, store: { path, stamp: stampOf(stats) }, start: 0, size: stats.size };
  const start = readOnce(bytes, 0, Math.min(CHUNK_BYTES, stats.size)).toString("latin1");
  const { openNpz } = await import("./numpy/npz.js");
  const npz = start.startsWith("PK") ? await openNpz(new Job({}), bytes).catch(() => undefined) : undefined;
  const found = npz ? kindOfArchive(npz.keys) : kindOf(start);
  if (found !== kind)
    throw badInput(
      path,
      `holds ${found ?? "something else"}, and would be replaced with ${kind}; if that is meant, use --force`,
    );
}

function kindOfArchive(keys: readonly string[]): Kind | undefined {
  return isModel(keys) ? "a model" : keys.includes("indptr") ? "samples or codes" : undefined;
}

/** In cofire's CSV, names are quoted and all else is a number. Any other table is someone's own. */
function kindOf(start: string): Kind | undefined {
  const [first, ...rest] = start.replace(/(?:"[^"]*(?:"|$))+/g, '"').split("\n");
  const isRow = (line: string): boolean => /^"?[\d,.e+-]*$/.test(line);
  if (
    start.startsWith("\x93NUMPY") ||
    ((/^[",]*$/.test(first) || isRow(first)) && rest.every(isRow) && !start.startsWith('""'))
  )
    return "samples or codes";
  return (Object.keys(TEXTS) as (keyof typeof TEXTS)[]).find((kind) => TEXTS[kind].test(start));
}
