import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import type { Engine } from "../../engine/engine.js";
import { badInput } from "../../errors.js";
import type { Samples } from "../../matrix/samples.js";
import { checkNet } from "../../net/layers.js";
import type { Net } from "../../net/net.js";
import type { Recipe, Settings } from "../sweep.js";

interface Context<Told> {
  readonly settings: Told;
  readonly seed: number;
  /** For any call to cofire. It keeps the work on the trial's own thread. */
  readonly engine: Engine;
}

/** The default export of a learner's module. */
export type Learner = (samples: Samples, context: Context<Settings>) => Net | Promise<Net>;
/** The default export of a module of nets. One seed must always give the same net. */
export type NetMaker = (context: Context<Recipe>) => Net | Promise<Net>;

/** The net that a module's default export returns. */
export async function callModule(
  path: string,
  ...inputs: Parameters<Learner> | Parameters<NetMaker>
): Promise<Net> {
  try {
    const { default: make } = await import(pathToFileURL(path).href);
    if (typeof make !== "function") throw new Error("its default export must be a function");
    const net = await make(...inputs);
    checkNet("its result", net);
    return net;
  } catch (error) {
    throw badInput(basename(path), error instanceof Error ? error.message : String(error));
  }
}
