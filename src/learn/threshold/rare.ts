/* Proposals for a layer that explains nearly every 1. What is left there is too rare to be noise. */

import { countItems } from "../../matrix/lists.js";
import { CANCELLED, IDLE } from "../../net/encode/cells.js";
import { explainedShare, layerTotals } from "./cost.js";
import { type Description, missesIn, nodesWhere } from "./description.js";
import { encode } from "./encode.js";
import { addLoneUnits } from "./lone.js";
import { refit } from "./refit.js";
import { RARE } from "./settings.js";

/** Adds the units that discovery can't see, and the parents that single edges can't reach. Says whether it found a unit. */
export async function addRare(description: Description): Promise<boolean> {
  if (explainedShare(description.view) < 1 - RARE.maxUnexplained) return false;
  if (countItems(description.view.misses) > RARE.maxMisses) return false;
  const newUses = await addLoneUnits(description);
  if (newUses.length > 0) {
    await encode(description, { newUses });
    await refit(description);
  }
  const { view, revisions } = description;
  const left = layerTotals(view).misses;
  const outliers = nodesWhere(view, (node) =>
    [IDLE, CANCELLED].some((each) => missesIn(view, node, each) > (RARE.outlier * left[each]) / view.nodes),
  );
  if (outliers.length > 0) {
    revisions.touch("cells", outliers);
    await refit(description, { search: "cover" });
    await encode(description);
    await refit(description);
  }
  await description.dropIdleUnits();
  return newUses.length > 0;
}
