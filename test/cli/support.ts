import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect } from "vitest";

const PROGRAM = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/** A temporary folder in which to run the program. Command lines are split at spaces. */
export function workspace() {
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
