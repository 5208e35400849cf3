export { type Cofiring, type CofiringOptions, countCofiring } from "./cofiring.js";
export { type Summary, summarize } from "./summary.js";
