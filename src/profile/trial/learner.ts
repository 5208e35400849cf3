import { once } from "node:events";
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { badInput, CofireError } from "../../errors.js";
import { loadNet, writeSamples } from "../../io/index.js";
import { learn } from "../../learn/learn.js";
import type { Net } from "../../net/net.js";
import { learnLayerwise } from "../../paper/layerwise.js";
import type { Launcher } from "../plugins/command.js";
import { callModule, type Learner } from "../plugins/module.js";
import type { LearnerSource } from "../plugins/plugins.js";
import { SETTING_NAMES } from "../sweep.js";

/** The default method is told nothing about the net. The paper's is told its family. */
const builtIn: Learner = async (samples, { settings, seed, engine }) => {
  const { method, widths, degree, active, weights, order } = settings;
  const { net } = await (method === "paper"
    ? learnLayerwise(samples, { widths, degree, active, weights, order, seed, engine }).catch(inTermsOfSweep)
    : learn(samples, { seed, engine }));
  return net;
};

/** The paper's method sets its own least count, so the advice to raise it is of no use here. */
function inTermsOfSweep(error: unknown): never {
  if (!(error instanceof CofireError) || error.code !== "TOO_LARGE") throw error;
  const cause = error.message.replace(/: raise the minimum count$/, "");
  const advice = 'make the nets sparser, with wider layers or a lower degree or active, or set "order": 2';
  throw new CofireError("TOO_LARGE", `too dense for the paper's method (${cause}): ${advice}`);
}

/** @param launcher needed for a command */
export function learnerOf(source: LearnerSource | undefined, launcher?: Launcher): Learner {
  if (source === undefined) return builtIn;
  return async (samples, context) => {
    const net = await ("module" in source
      ? callModule(source.module, samples, context)
      : callCommand(source.command, launcher as Launcher, samples, context));
    const { nodes } = net.layers[0];
    if (nodes === samples.columns) return net;
    const cause = `its net has ${nodes} observed nodes, and the samples have ${samples.columns}`;
    throw badInput(context.settings.method, cause);
  };
}

const PLACEHOLDER = new RegExp(
  `\\{(samples(?:\\.npz|\\.csv)?|model|seed|${SETTING_NAMES.join("|")})\\}`,
  "g",
);

async function callCommand(
  command: readonly string[],
  { folder, port }: Launcher,
  ...[samples, { settings, seed, engine }]: Parameters<Learner>
): Promise<Net> {
  const model = join(folder, "model.npz");
  const values: Record<string, unknown> = { ...settings, seed, model };
  for (const [, name] of command.join(" ").matchAll(PLACEHOLDER)) {
    if (name.startsWith("samples")) {
      const path = join(folder, name === "samples" ? "samples.npy" : name);
      await writeSamples(samples, path, { engine });
      values[name] = path;
    }
    if (values[name] === undefined) throw badInput(settings.method, `the sweep does not set {${name}}`);
  }
  await rm(model, { force: true });
  port.postMessage(command.map((word) => word.replace(PLACEHOLDER, (_, name) => String(values[name]))));
  const [failure] = await once(port, "message");
  if (failure !== null) throw badInput(settings.method, failure);
  if (!existsSync(model)) throw badInput(settings.method, "it wrote no file at {model}");
  return loadNet(model, { engine }).catch(({ message }) => {
    throw badInput(settings.method, message.replace(model, "{model}"));
  });
}
