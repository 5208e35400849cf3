export { annealChains, redrawCodes, sweepChains } from "./logistic/chains";
export { prepareLevel } from "./logistic/level";
export { refitNodes } from "./logistic/refit";
