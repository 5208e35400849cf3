import { badInput, CofireError } from "../../errors.js";
import type { Input } from "../source.js";

export interface Line {
  /** Counted from 1, as an editor shows it. */
  readonly number: number;
  /** In Unicode's composed form, so that "é" is one name however it was typed. */
  readonly text: string;
}

/** A text's lines that are not blank, a few at a time. */
export type Lines = AsyncGenerator<readonly Line[]>;

/** Well under the longest string that V8 can hold. */
const MAX_LINE_LENGTH = 2 ** 28;

export async function* linesOf({ name, chunks }: Input): Lines {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const decode = (chunk?: Uint8Array): string => {
    try {
      if (!chunk?.includes(0)) return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {}
    throw badInput(name, "is not a .npy file, a .npz file or UTF-8 text; if it is text, save it as UTF-8");
  };
  let number = 0;
  let unfinished = "";
  let afterReturn = false;
  const numbered = (texts: string[]): Line[] =>
    texts.map((text) => ({ number: ++number, text: text.normalize() })).filter(({ text }) => /\S/.test(text));
  for await (const chunk of chunks) {
    const text = decode(chunk);
    const texts = (afterReturn && text.startsWith("\n") ? text.slice(1) : text).split(/\r\n?|\n/);
    afterReturn = text.endsWith("\r");
    texts[0] = unfinished + texts[0];
    unfinished = texts.pop() as string;
    if (unfinished.length > MAX_LINE_LENGTH) {
      throw new CofireError(
        "TOO_LARGE",
        `${name}: line ${number + 1} is longer than ${MAX_LINE_LENGTH} characters`,
      );
    }
    yield numbered(texts);
  }
  yield numbered([unfinished + decode()]);
}

/** How a text is laid out is judged from this many lines, or from fewer if they are long. */
const HEAD_LINES = 200;
const HEAD_CHARACTERS = 2 ** 17;
const FEWEST_HEAD_LINES = 12;

/** The first lines of a stream, and a stream that still has all of them. */
export async function peek<Item extends Line>(
  groups: AsyncGenerator<readonly Item[]>,
): Promise<{ head: Item[]; all: AsyncGenerator<readonly Item[]> }> {
  const taken: (readonly Item[])[] = [];
  const head: Item[] = [];
  let characters = 0;
  const isFull = (): boolean =>
    head.length >= (characters < HEAD_CHARACTERS ? HEAD_LINES : FEWEST_HEAD_LINES);
  while (!isFull()) {
    const { done, value } = await groups.next();
    if (done) break;
    taken.push(value);
    for (const item of value) {
      if (isFull()) break;
      head.push(item);
      characters += item.text.length;
    }
  }
  async function* all(): AsyncGenerator<readonly Item[]> {
    yield* taken.splice(0);
    yield* groups;
  }
  return { head, all: all() };
}
