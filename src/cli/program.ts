import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { CofireError } from "../errors.js";
import { packageFile } from "../version.js";
import { benchCommand } from "./commands/bench.js";
import { checkCommand } from "./commands/check.js";
import { countCommand } from "./commands/count.js";
import { decodeCommand } from "./commands/decode.js";
import { demoCommand } from "./commands/demo.js";
import { encodeCommand } from "./commands/encode.js";
import { evaluateCommand } from "./commands/evaluate.js";
import { generateCommand } from "./commands/generate.js";
import { infoCommand } from "./commands/info.js";
import { learnCommand } from "./commands/learn.js";
import { nameCommand } from "./commands/name.js";
import { profileCommand } from "./commands/profile.js";
import { auditCommand, suggestCommand } from "./commands/rank.js";
import { sampleCommand } from "./commands/sample.js";
import { scoreCommand } from "./commands/score.js";
import { showCommand } from "./commands/show.js";
import { workerCommand } from "./commands/worker.js";
import { parseNumber } from "./flags.js";
import { complain } from "./terminal.js";

/** In the order of the help. Each imports what it runs only when it runs, so that the program starts quickly. */
const COMMANDS = [
  demoCommand,
  generateCommand,
  sampleCommand,
  learnCommand,
  scoreCommand,
  encodeCommand,
  decodeCommand,
  evaluateCommand,
  suggestCommand,
  auditCommand,
  countCommand,
  infoCommand,
  showCommand,
  nameCommand,
  checkCommand,
  profileCommand,
  workerCommand,
  benchCommand,
];

const FAILURE = 1;
const BAD_INPUT = 2;

export function createProgram(): Command {
  const { description, version } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
  const program = new Command("cofire")
    .description(description)
    .version(version)
    .exitOverride()
    .configureOutput({
      outputError: (message) =>
        complain(
          message
            .replace(/^error: /, "")
            .trim()
            .replaceAll("\n", " "),
        ),
    });
  for (const command of COMMANDS) {
    if (command.options.some(({ flags }) => /--(?:output|html) <file>/.test(flags)))
      command.option("--force", "replace a file of another kind");
    command
      .option("--threads <count>", "worker threads (default: one per core)", parseNumber)
      .option("--json", "print the result as one JSON value");
    program.addCommand(command.copyInheritedSettings(program));
  }
  return program;
}

/** Says what went wrong, and gives the exit code. */
export function explain(error: unknown): number {
  // Commander has printed its message, or the help.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_INPUT;
  complain(error instanceof Error ? error.message : String(error));
  return error instanceof CofireError && ["BAD_INPUT", "BAD_OPTION", "TOO_LARGE"].includes(error.code)
    ? BAD_INPUT
    : FAILURE;
}
