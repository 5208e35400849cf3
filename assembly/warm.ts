export { drawBlock, markSurprises } from "./warm/draw";
export { refitStrip } from "./warm/refit";
export { listUses, sumResiduals } from "./warm/strip";
