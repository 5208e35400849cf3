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

/** Every call takes these without a word, so that one object of them can be passed to all. */
const COMMON = ["signal", "onProgress", "onWarning", "engine"] as const;

type Call = (...values: never[]) => unknown;
type NameIn<Own extends Call, At extends number> = keyof NonNullable<Parameters<Own>[At]> & string;

/** Compiles only if the list has all the names, and otherwise says which are missing. */
type Complete<List extends readonly string[], Name> = [
  Exclude<Name, List[number] | (typeof COMMON)[number]>,
] extends [never]
  ? List
  : { addToThisList: Exclude<Name, List[number] | (typeof COMMON)[number]> };

/**
 * The public form of a function whose argument `at` holds options. It warns of each option that is not in
 * `names`, since a misspelt one would otherwise be ignored in silence.
 */
export function withOptions<
  Own extends Call,
  const At extends number,
  const List extends readonly NameIn<Own, At>[],
>(call: Own, at: At, names: Complete<List, NameIn<Own, At>>): Own {
  const known: readonly string[] = [...(names as List), ...COMMON];
  const warned = new Set<string>();
  const warnOnce = (message: string): void => {
    if (!warned.has(message)) process.emitWarning(message, "CofireWarning");
    warned.add(message);
  };
  return new Proxy(call, {
    apply(_call, _this, values: never[]): unknown {
      const options: Record<string, unknown> = typeof values[at] === "object" ? (values[at] ?? {}) : {};
      const warn = typeof options.onWarning === "function" ? options.onWarning : warnOnce;
      for (const [name, value] of Object.entries(options)) {
        if (value === undefined || known.includes(name)) continue;
        warn(`${call.name} ignores the unknown option ${JSON.stringify(name)}; it takes ${known.join(", ")}`);
      }
      const { onProgress } = options;
      if (typeof onProgress !== "function") return call(...values);
      // A call may have several jobs and phases, each of which counts from 0.
      let fraction = 0;
      const rising = (progress: { fraction: number }): void => {
        fraction = Math.max(fraction, progress.fraction);
        onProgress({ ...progress, fraction });
      };
      return call(...values.with(at, { ...options, onProgress: rising } as never));
    },
  });
}
