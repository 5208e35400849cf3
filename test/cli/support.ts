import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect, vi } from "vitest";
import { createProgram, explain } from "../../src/cli/program.js";

export const PROGRAM = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

const program = createProgram();
let lastRun = Promise.resolve();

/** Runs the program in this process, which it takes over: the working folder, both outputs and the signals. */
async function runHere(folder, line) {
  const printed = { stdout: "", stderr: "" };
  const spies = Object.keys(printed).map((name) =>
    vi.spyOn(process[name], "write").mockImplementation((text) => {
      printed[name] += text;
      return true;
    }),
  );
  const [home, listeners] = [process.cwd(), SIGNALS.flatMap((signal) => process.listeners(signal))];
  process.chdir(folder);
  const code = await program.parseAsync(line.split(" "), { from: "user" }).then(() => 0, explain);
  process.chdir(home);
  for (const spy of spies) spy.mockRestore();
  for (const signal of SIGNALS) {
    for (const listener of process.listeners(signal))
      if (!listeners.includes(listener)) process.off(signal, listener);
  }
  return { code, ...printed };
}

/**
 * A temporary folder in which to run the program. Command lines are split at spaces. With `inProcess`, a run that
 * reads no standard input is spared the start of a process, and runs take turns.
 */
export function workspace({ inProcess = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "cofire-cli-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const path = (name) => join(folder, name);

  function start(line) {
    const child = spawn(process.execPath, [PROGRAM, ...line.split(" ")], { cwd: folder });
    const printed = { stdout: "", stderr: "" };
    for (const name of Object.keys(printed)) {
      child[name].setEncoding("utf8").on("data", (text) => {
        printed[name] += text;
      });
    }
    const ended = once(child, "close").then(([code, signal]) => ({ code: code ?? signal, ...printed }));
    return { child, ended };
  }

  function run(line, input = "") {
    if (inProcess && !line.split(" ").includes("-")) {
      lastRun = lastRun.then(() => runHere(folder, line));
      return lastRun;
    }
    const { child, ended } = start(line);
    child.stdin.end(input);
    return ended;
  }

  /** The standard output of a run that must succeed in silence. */
  async function output(line, input) {
    const { stdout, ...rest } = await run(line, input);
    expect(rest).toEqual({ code: 0, stderr: "" });
    return stdout;
  }

  return {
    folder,
    path,
    start,
    run,
    output,
    json: async (line, input) => JSON.parse(await output(`${line} --json`, input)),
    read: (name) => readFileSync(path(name)),
    write: (name, content) => writeFileSync(path(name), content),
  };
}
