import { badInput } from "../../errors.js";
import type { Net } from "../../net/net.js";
import { brokenRule, extensionOf } from "../../net/rules.js";
import { checkColumns } from "../checks.js";

/** The newest format. It goes up only for a change that an older reader would misread. */
export const FORMAT = 3;

/** The oldest format that holds the net, so that as many readers as can open it do. */
export function formatOf({ layers, topCorrelation }: Net): number {
  if (topCorrelation) return 3;
  return layers.some((layer) => extensionOf(layer) !== undefined) ? 2 : 1;
}

export function isModel(keys: readonly string[]): boolean {
  return keys.includes("meta") && keys.includes("layer0_shape");
}

/** Refuses a net that breaks a rule or a limit of the model file, so that what is saved can be loaded. */
export function checkModel(name: string, net: Net): void {
  const broken = brokenRule(net);
  if (broken !== undefined) throw badInput(name, broken);
  for (const [i, layer] of net.layers.entries()) checkColumns(`${name}: layer ${i}`, layer.nodes);
}
