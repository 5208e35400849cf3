export { roundToShorts, selectOutside, sizeAtRank, tallyAbove } from "./linear-discover";
export { encodeTile } from "./linear-encode";
export { addToSamples, countCoUses, loadTile, measureTile, sumOverUses, sweepPivot } from "./linear-refit";
