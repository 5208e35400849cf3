import { CofireError } from "./errors.js";

/** An error that names the option, what it must be, and what came instead. */
export function badOption(name: string, expected: string, value: unknown): CofireError {
  const got = value === undefined ? "nothing" : typeof value === "string" ? `"${value}"` : String(value);
  return new CofireError("BAD_OPTION", `${name} must be ${expected}, got ${got}`);
}

function span(min: number, max: number): string {
  return max >= Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
}

export function checkInteger(
  name: string,
  value: unknown,
  min: number,
  max = Number.MAX_SAFE_INTEGER,
): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= min && value <= max) return value;
  throw badOption(name, `a whole number ${span(min, max)}`, value);
}

export function checkNumber(name: string, value: unknown, min: number, max = Number.MAX_VALUE): number {
  if (typeof value === "number" && value >= min && value <= max) return value;
  throw badOption(name, `a number ${span(min, max)}`, value);
}

export function checkChoice<Choice extends string | number>(
  name: string,
  value: unknown,
  choices: readonly Choice[],
): Choice {
  if (choices.includes(value as Choice)) return value as Choice;
  throw badOption(name, `one of ${choices.join(", ")}`, value);
}

/** An option that is off unless given. */
export function checkFlag(name: string, value: unknown = false): boolean {
  if (typeof value === "boolean") return value;
  throw badOption(name, "true or false", value);
}

/** Every `seed` option: a whole number, 1 unless given. */
export function checkSeed(seed: unknown = 1): number {
  return checkInteger("seed", seed, 0);
}
