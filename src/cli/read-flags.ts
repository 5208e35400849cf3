import { type Command, InvalidArgumentError, Option } from "commander";
import { LAYOUTS, type ReadOptions } from "../io/read-options.js";
import { choice, parseNumber } from "./flags.js";

export interface ReadFlags extends ReadOptions {
  labels?: string;
}

/** A tab or a line break is hard to type, so `\t`, `\n` and `\u0001` stand for their characters. */
function parseMark(text: string): string {
  return text.replace(/\\(?:[tn]|u[\da-fA-F]{4})/g, (escaped) => JSON.parse(`"${escaped}"`));
}

/** The flag may also be given several times. */
function parseList(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",")];
}

function parseMarks(text: string): Record<string, number> {
  const marks = text.split(",").map((mark) => /^(.+)=\s*([01])\s*$/.exec(mark));
  if (!marks.every((mark) => mark !== null))
    throw new InvalidArgumentError("Expected a list such as pass=1,fail=0.");
  return Object.fromEntries(marks.map(([, word, bit]) => [word, Number(bit)]));
}

function readFlags(): Option[] {
  const flag = (flags: string, description: string): Option => new Option(flags, description);
  return [
    choice("--layout <kind>", "what a line of a table holds (default: matrix)", LAYOUTS),
    flag("--separator <text>", "what stands between fields, such as , or :: or \\t").argParser(parseMark),
    flag("--header", "the first line of the table names its columns"),
    flag("--no-header", "the first line is data"),
    flag("--encoding <name>", "the encoding of text, such as windows-1252 (default: utf-8)"),
    flag("--sample-column <list>", "the columns that name the sample, by name or by number from 1").argParser(
      (text) => text.split(","),
    ),
    flag("--no-sample-column", "no column names the sample"),
    flag("--item-column <column>", "pairs or baskets: the column of the items"),
    flag("--value-column <column>", "pairs: the column of the items' values (default: each is 1)"),
    flag("--ignore-column <list>", "leave out these columns").argParser(parseList),
    flag("--ignore-row <list>", "leave out rows that begin with these words, such as Total").argParser(
      parseList,
    ),
    flag("--ignore-item <list>", "pairs or baskets: these are no items").argParser(parseList),
    flag("--split <text>", "a cell holds several items, with this between them").argParser(parseMark),
    flag("--marks <list>", "the words for 1 and 0, such as pass=1,fail=0").argParser(parseMarks),
    flag("--empty-as-zero", "read an empty cell as 0"),
    flag("--skip-empty-lines", "an empty line is not a sample with nothing in it"),
    flag("--no-skip-empty-lines", "an empty line is a sample with nothing in it"),
    flag("--fold-names", "names that differ only in case, spacing or Unicode form are one"),
    flag("--as-is", "every field is what the layout says it is, however odd it looks"),
    flag("--labels <file>", "the nodes' names, a line each, or a 10x features file"),
    flag("--first-item <number>", "the item that has the first name of --labels: 0 or 1").argParser(
      parseNumber,
    ),
    flag("--transpose", "the file has a column per sample"),
    flag("--binarize <threshold>", "read values above this as 1, and the others as 0").argParser(parseNumber),
  ];
}

export const READ_OPTIONS = readFlags().map((flag) => flag.attributeName() as keyof ReadOptions);

/** Adds the flags that say how to read a file of samples. They carry the names of `readSamples`' options. */
export function withReadFlags(command: Command): Command {
  for (const flag of readFlags()) command.addOption(flag.helpGroup("Reading samples:"));
  return command;
}

export function sampleNamesFlag(): Option {
  return new Option("--sample-names", "begin each line of a .csv output with its sample's name");
}
