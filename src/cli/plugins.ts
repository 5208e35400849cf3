import { type Command, InvalidArgumentError } from "commander";
import { badInput } from "../errors.js";
import type { PluginOptions } from "../profile/plugins/plugins.js";

type Named = readonly (readonly [name: string, value: string])[];

export type PluginFlags = Partial<Record<"learner" | "command" | "nets", Named>>;

/** Adds the flags that name a user's own learners and nets. Each may be given many times. */
export function withPluginFlags(command: Command): Command {
  return command
    .option("--learner <name=module>", "a learner of your own, as a JavaScript module", collect)
    .option(
      "--command <name=words>",
      "the same, as a program that reads {samples} and writes {model}",
      collect,
    )
    .option("--nets <name=path>", "nets of your own: a JavaScript module, or a folder of models", collect);
}

export function pluginsOf({ learner = [], command = [], nets = [] }: PluginFlags): PluginOptions {
  const commands = command.map(([name, text]) => [name, wordsOf(text)] as const);
  return { learners: byName<string | string[]>([...learner, ...commands]), nets: byName(nets) };
}

function collect(text: string, earlier: Named = []): Named {
  const [, name, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (name === undefined)
    throw new InvalidArgumentError("Expected a name, an = and its meaning, such as mine=…");
  return [...earlier, [name, value]];
}

function byName<Value>(entries: readonly (readonly [string, Value])[]): Record<string, Value> {
  const names = entries.map(([name]) => name);
  const twice = names.find((name, i) => names.indexOf(name) < i);
  if (twice !== undefined) throw badInput(`"${twice}"`, "is given twice");
  return Object.fromEntries(entries);
}

/** Splits at spaces, except within quotes. No shell is involved, so nothing else is special. */
function wordsOf(text: string): string[] {
  const words = text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}
