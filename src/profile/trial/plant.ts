import type { Engine } from "../../engine/engine.js";
import { badInput } from "../../errors.js";
import { loadNet } from "../../io/index.js";
import { generate } from "../../net/generate.js";
import { shareLayer } from "../../net/layers.js";
import type { Net } from "../../net/net.js";
import { callModule } from "../plugins/module.js";
import type { NetSource } from "../plugins/plugins.js";
import { LIMITS, netOptionsOf, type Shape } from "../sweep.js";
import type { Trial } from "./trial.js";

/** The true net of a trial. Trial i takes file i of a folder, and they start again when the files run out. */
export async function plant(
  { settings, seed }: Trial,
  source: NetSource | undefined,
  engine: Engine,
): Promise<Net> {
  if (source === undefined) return generate({ ...netOptionsOf(settings), seed, engine });
  const path =
    "module" in source ? source.module : source.files[(seed % LIMITS.trials) % source.files.length];
  const net = await ("module" in source
    ? callModule(path, { settings, seed, engine })
    : loadNet(path, { engine }));
  if (net.layers[0].activation === "logistic") {
    throw badInput(path, "the net is logistic, and a sweep takes only threshold and linear layers");
  }
  if (net.topActive === null && net.layers.at(-1)?.rates === undefined) {
    throw badInput(path, "the net needs topActive, or rates in its top layer, to say how its top units fire");
  }
  return { ...net, layers: net.layers.map((layer) => ({ ...layer, ...shareLayer(layer) })) };
}

/** A user's net in the terms of `generate`. Means are rounded. */
export function shapeOf({ layers, topActive }: Net): Shape {
  const fromTop = layers.toReversed();
  const rounded = (mean: number): number => Number(mean.toPrecision(3));
  const degrees = fromTop.map(({ indices, units }) => rounded(indices.length / Math.max(1, units)));
  return {
    widths: [...fromTop.map(({ units }) => units), layers[0].nodes],
    degree: new Set(degrees).size === 1 ? degrees[0] : degrees,
    active: topActive ?? rounded(fromTop[0].rates?.reduce((sum, rate) => sum + rate, 0) ?? 0),
    ...(topActive === null && { top: "independent" }),
  };
}
