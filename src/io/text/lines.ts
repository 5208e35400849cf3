import { badInput, CofireError } from "../../errors.js";
import { quote } from "../checks.js";
import type { Input } from "../source.js";
import type { End, Line } from "../table/reading.js";

/** A text's lines that are not blank, a few at a time. */
export type Lines = AsyncGenerator<readonly Line[]>;

/** Well under the longest string that V8 can hold. */
const MAX_LINE_LENGTH = 2 ** 28;
/** Files that were joined end to end have one where each began. */
const BYTE_ORDER_MARK = "\ufeff";
const LINE_BREAK = /\r\n?|\n/;

export async function* linesOf({ name, chunks }: Input, encoding: string, end: End = { gap: 0 }): Lines {
  const decoder = new TextDecoder(encoding, { fatal: true });
  let number = 0;
  let gap = 0;
  let unfinished = "";
  let afterReturn = false;
  const decode = (chunk?: Uint8Array): string => {
    try {
      const text = decoder.decode(chunk, { stream: chunk !== undefined });
      if (!text.includes("\0")) return text;
    } catch {}
    throw notText(name, decoder.encoding, chunk, number + 1);
  };
  const numbered = (texts: string[]): Line[] => {
    const lines: Line[] = [];
    for (const text of texts) {
      number++;
      if (/\S/.test(text)) {
        lines.push({ number, text: (text[0] === BYTE_ORDER_MARK ? text.slice(1) : text).normalize(), gap });
        gap = 0;
      } else gap++;
    }
    return lines;
  };
  for await (const chunk of chunks) {
    const text = decode(chunk);
    const texts = (afterReturn && text.startsWith("\n") ? text.slice(1) : text).split(LINE_BREAK);
    if (text !== "") afterReturn = text.endsWith("\r");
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
  const last = unfinished + decode();
  if (last !== "") yield numbered([last]);
  end.gap = gap;
}

/** @param number the line that `chunk` begins in */
function notText(name: string, encoding: string, chunk: Uint8Array | undefined, number: number): Error {
  // A chunk may begin within a character.
  const texts = Buffer.from(chunk ?? [])
    .toString()
    .replace(/^\ufffd{1,3}/, "")
    .split(LINE_BREAK);
  const at = encoding === "utf-8" ? texts.findIndex((text) => /[\0\ufffd]/.test(text)) : -1;
  const place = at < 0 ? `from line ${number} on, it` : `line ${number + at}, ${quote(texts[at])},`;
  const examples = chunk?.includes(0) ? "utf-16le" : "windows-1252 for Western Europe";
  return badInput(
    name,
    `${place} is not ${encoding.toUpperCase()} text; if it is text, --encoding names its encoding, such as ${examples}`,
  );
}
