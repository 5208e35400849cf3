/* A learner that is a program. A trial's thread may be ended at any moment, so the caller's thread owns the
   program's process and its files, and the trial asks it for each run. */

import { type ChildProcess, spawn } from "node:child_process";
import { addAbortListener, once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MessageChannel, type MessagePort } from "node:worker_threads";

/** A trial's folder, and its line to the caller: it sends a command's words, and hears why that failed or null. */
export interface Launcher {
  readonly folder: string;
  readonly port: MessagePort;
}

/** Of what a program writes to standard error, this much of the end is kept. */
const TAIL_CHARACTERS = 300;
/** Windows has no process groups. */
const IN_GROUP = process.platform !== "win32";

/** Serves a launcher while `use` runs, and leaves no process and no file behind. */
export async function withLauncher<Result>(use: (launcher: Launcher) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), "cofire-trial-"));
  const { port1: line, port2: port } = new MessageChannel();
  const ended = new AbortController();
  let running: Promise<void> | undefined;
  line.on("message", (words: string[]) => {
    running = runProgram(words, ended.signal).then(
      () => line.postMessage(null),
      ({ message }) => line.postMessage(message),
    );
  });
  try {
    return await use({ folder, port });
  } finally {
    line.close();
    ended.abort();
    await running;
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function runProgram([program, ...words]: readonly string[], signal: AbortSignal): Promise<void> {
  const child = spawn(program, words, { stdio: ["ignore", "ignore", "pipe"], detached: IN_GROUP });
  let said = "";
  child.stderr.setEncoding("utf8").on("data", (text) => {
    said = (said + text).slice(-TAIL_CHARACTERS);
  });
  const listener = addAbortListener(signal, () => kill(child));
  // A process that it left running would hold its standard error open.
  child.once("exit", () => kill(child));
  try {
    const [code, cause] = await once(child, "close").catch(({ code }) => {
      throw new Error(`cannot start ${program} (${code})`);
    });
    const last = said
      .trim()
      .split(/[\r\n]+/)
      .at(-1);
    const ending = cause ? `was ended by ${cause}` : `exited with ${code}`;
    if (code !== 0) throw new Error(`${program} ${ending}${last && `: ${last}`}`);
  } finally {
    listener[Symbol.dispose]();
  }
}

/** Ends a program and all that it started. */
function kill({ pid }: ChildProcess): void {
  try {
    if (pid !== undefined) process.kill(IN_GROUP ? -pid : pid, "SIGKILL");
  } catch {
    // They have ended already.
  }
}
