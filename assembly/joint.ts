export { drawCodes, restTier } from "./joint/draw";
export { countCells, drawMisses, fillTable, shiftCells, sumCells } from "./joint/node";
export { joinCounts, listUneven, scoreAgreement, tallyLists } from "./joint/tally";
