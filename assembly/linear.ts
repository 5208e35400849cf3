export { roundToShorts, selectOutside, sizeAtRank, tallyAbove } from "./linear-discover";
export { sweepLanes } from "./linear-encode";
export { addToSamples, countCoUses, loadTile, measureTile, sumOverUses, sweepPivot } from "./linear-refit";
