/* A learner that is a program. A trial's thread may be ended at any moment, so the caller's thread owns the
   program's process and its files, and the trial asks it for each run. */

import { type ChildProcess, spawn } from "node:child_process";
import { addAbortListener, once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Writable } from "node:stream";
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

/**
 * Outlives this process, however that ends, to clear up after it. It reads the group of the program that is running,
 * or an empty line for none, until its input closes. Its one argument is the trial's folder.
 */
const GUARDIAN =
  'while read line; do group=$line; done; [ -z "$group" ] || kill -s KILL -- "-$group"; rm -rf -- "$1"';

/** Serves a launcher while `use` runs, and leaves no process and no file behind. */
export async function withLauncher<Result>(use: (launcher: Launcher) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), "cofire-trial-"));
  const { port1: line, port2: port } = new MessageChannel();
  const ended = new AbortController();
  const guardian = startGuardian(folder);
  let running: Promise<void> | undefined;
  line.on("message", (words: string[]) => {
    running = runProgram(words, ended.signal, guardian).then(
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
    guardian?.end();
  }
}

/** Windows ends a process's children with it. */
function startGuardian(folder: string): Writable | undefined {
  if (!IN_GROUP) return undefined;
  const guardian = spawn("sh", ["-c", GUARDIAN, "sh", folder], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  // Without a shell, the trial is as sound, and only a kill leaves something behind.
  guardian.on("error", () => {}).unref();
  return guardian.stdin.on("error", () => {});
}

async function runProgram(
  [program, ...words]: readonly string[],
  signal: AbortSignal,
  guardian?: Writable,
): Promise<void> {
  const child = spawn(program, words, { stdio: ["ignore", "ignore", "pipe"], detached: IN_GROUP });
  guardian?.write(`${child.pid ?? ""}\n`);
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
    guardian?.write("\n");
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
