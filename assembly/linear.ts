export {
  projectRows,
  roundToShorts,
  selectOutside,
  sizeAtRank,
  sumRows,
  tallyAbove,
} from "./linear-discover";
export { sweepLanes } from "./linear-encode";
export { pursue } from "./linear-pursuit";
export { addToSamples, countCoUses, loadTile, measureTile, sumOverUses, sweepPivot } from "./linear-refit";
export { regressTile } from "./linear-regress";
