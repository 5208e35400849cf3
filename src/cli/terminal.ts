import { once } from "node:events";
import { withoutPasswords } from "../queue/address.js";

/** Control characters, line separators, and the marks that reverse the direction of what follows. */
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
/** Each write is a system call, so small pieces are joined up to this length. */
const WRITE_LENGTH = 2 ** 16;

/** The text on one line, with anything that a terminal would act on spelled out as in JSON. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Writes one line to standard error, without the password of any URL in it. */
export function complain(message: string): void {
  process.stderr.write(`cofire: ${printable(withoutPasswords(message))}\n`);
}

export function printLines(lines: Iterable<string>): Promise<void> {
  return print(lines, "\n");
}

/** Prints one JSON value. Iterators in it print as arrays, an item at a time, so no string limits their length. */
export async function printJson(value: unknown): Promise<void> {
  await print(jsonPieces(value), "");
  await printLines([""]);
}

async function print(pieces: Iterable<string>, ending: string): Promise<void> {
  let text = "";
  for (const piece of pieces) {
    text += printable(piece) + ending;
    if (text.length < WRITE_LENGTH) continue;
    await write(text);
    text = "";
  }
  await write(text);
}

async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
  // A write to a file or a terminal never waits, and Ctrl-C is heard only between turns of the event loop.
  else await new Promise(setImmediate);
}

function* jsonPieces(value: unknown): Generator<string> {
  if (typeof value !== "object" || value === null) return yield JSON.stringify(value);
  let separator = "";
  if (Symbol.iterator in value) {
    yield "[";
    for (const item of value as Iterable<unknown>) {
      yield separator;
      if (Array.isArray(value)) yield* jsonPieces(item);
      else yield JSON.stringify(item);
      separator = ",";
    }
    return yield "]";
  }
  yield "{";
  for (const [key, item] of Object.entries(value)) {
    if (item === undefined) continue;
    yield `${separator}${JSON.stringify(key)}:`;
    yield* jsonPieces(item);
    separator = ",";
  }
  return yield "}";
}
