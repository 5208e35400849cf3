import { type Command, InvalidArgumentError, Option } from "commander";

export const SAMPLES_HELP =
  ".npy, SciPy .npz, Matrix Market, Parquet, JSON Lines or text, gzipped or not; - for standard input";

/** Reads 5000, 5_000, 5e3 or 0.5. The library checks the range. */
export function parseNumber(text: string): number {
  const value = Number(text.replace(/(?<=\d)_(?=\d)/g, ""));
  if (text.trim() === "" || !Number.isFinite(value))
    throw new InvalidArgumentError("Expected a number, such as 5000 or 0.5.");
  return value;
}

export function parseNumbers(text: string): number[] {
  return text.split(",").map(parseNumber);
}

export function choice(flag: string, description: string, choices: readonly string[]): Option {
  return new Option(flag, description).choices(choices);
}

export function seedFlag(): Option {
  return new Option("--seed <number>", "the seed of every random choice (default: 1)").argParser(parseNumber);
}

export function outputFlag(description: string): Option {
  return new Option("-o, --output <file>", description).makeOptionMandatory();
}

export function layerFlag(): Option {
  return new Option(
    "--layer <index>",
    "the layer of the codes, where 0 feeds the observed nodes (default: the top)",
  ).argParser(parseNumber);
}

/** Adds the flags that corrupt drawn samples. They carry the names of `simulate`'s options. */
export function withNoiseFlags(command: Command): Command {
  return command
    .option("--drop <chance>", "0/1 output: turn each 1 into 0 with this chance", parseNumber)
    .option("--flip <chance>", "0/1 output: then invert each bit with this chance", parseNumber)
    .option(
      "--noise <deviation>",
      "linear output: add Gaussian noise of this standard deviation",
      parseNumber,
    );
}
