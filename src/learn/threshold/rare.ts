/* Proposals for a layer that explains nearly every 1. What is left there is too rare to be noise. */

import { countItems } from "../../matrix/lists.js";
import { CANCELLED, IDLE } from "../../net/encode/cells.js";
import { explainedShare, layerTotals } from "./cost.js";
import { type Description, missesIn, nodesWhere } from "./description.js";
import { encode } from "./encode.js";
import { addLoneUnits } from "./lone.js";
import { refit } from "./refit.js";

/** With more than this share of the ones unexplained, they are noise or the layer is rough. */
const MAX_UNEXPLAINED = 0.05;
/** Past this many misses, which lost ones can give, these steps would take longer than all the rounds. */
const MAX_MISSES = 2 ** 20;
/** A node stands out with this many times the mean number of misses in a class. */
const OUTLIER = 3;

/** Adds the units that discovery can't see, and the parents that single edges can't reach. Says whether it found a unit. */
export async function addRare(description: Description): Promise<boolean> {
  if (explainedShare(description.view) < 1 - MAX_UNEXPLAINED) return false;
  if (countItems(description.view.misses) > MAX_MISSES) return false;
  const newUses = await addLoneUnits(description);
  if (newUses.length > 0) {
    await encode(description, { newUses });
    await refit(description);
  }
  const { view, revisions } = description;
  const left = layerTotals(view).misses;
  const outliers = nodesWhere(view, (node) =>
    [IDLE, CANCELLED].some((each) => missesIn(view, node, each) > (OUTLIER * left[each]) / view.nodes),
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
