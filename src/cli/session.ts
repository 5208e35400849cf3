import type { Command } from "commander";
import { createEngine } from "../engine/engine.js";
import { CofireError } from "../errors.js";
import type { SaveOptions } from "../io/replace.js";
import { createProgressBar } from "./progress.js";
import { complain, printJson, printLines } from "./terminal.js";

/** What a command is given besides its arguments and flags. */
export interface Session {
  /** For every library call: the engine, the abort signal, where progress and warnings go, and `--force`. */
  readonly run: SaveOptions & { readonly onWarning: (message: string) => void };
  /** Marks a call that has temporary files, so that Ctrl-C waits for it to remove them. */
  writing(call: Promise<unknown>): Promise<void>;
}

/** A command's result in both forms. Only one is printed, so long ones should be iterators. */
export interface Result {
  readonly json: unknown;
  readonly lines: Iterable<string>;
}

interface Shared {
  threads?: number;
  json?: boolean;
  force?: boolean;
}

type Work<Flags> = (session: Session, flags: Flags, ...paths: string[]) => Promise<Result>;

/** A command's action: sets up a session, does `work` in it, and prints the result. */
export function action<Flags>(work: Work<Flags>): (this: Command) => Promise<void> {
  return async function (this: Command): Promise<void> {
    const flags = this.opts() as Flags & Shared;
    try {
      const result = await inSession(flags, (session) => work(session, flags, ...this.args));
      await (flags.json ? printJson(result.json) : printLines(result.lines));
    } catch (error) {
      throw inTermsOfFlags(this, error);
    }
  };
}

async function inSession(
  { threads, force }: Shared,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  const engine = createEngine({ threads });
  const bar = await createProgressBar();
  const aborter = new AbortController();
  let cleanedUp: Promise<unknown> = Promise.resolve();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.once(signal, async () => {
      aborter.abort();
      await cleanedUp;
      bar?.clear();
      // Dying of the signal, now unheard, is what tells a shell to stop its script or loop too.
      process.kill(process.pid, signal);
    });
  }
  const onWarning = (message: string): void => {
    bar?.clear();
    complain(`warning: ${message}`);
  };
  const writing = async (call: Promise<unknown>): Promise<void> => {
    cleanedUp = call.catch(() => {});
    await call;
  };
  try {
    return await work({
      run: { engine, signal: aborter.signal, onProgress: bar?.update, onWarning, force },
      writing,
    });
  } finally {
    bar?.clear();
    await engine.close();
  }
}

/** The library's message about a bad option starts with its name, which is `minCount` for `--min-count`. */
function inTermsOfFlags(command: Command, error: unknown): unknown {
  if (!(error instanceof CofireError) || error.code !== "BAD_OPTION") return error;
  const flagOf = (name: string): string =>
    command.options.find((option) => option.attributeName() === name)?.long ?? name;
  return new CofireError(error.code, error.message.replace(/^\w+/, flagOf));
}
