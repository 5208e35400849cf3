export { type MomentOptions, type MomentTable, pairMoments, tripleMoments } from "./tables.js";
export { strongTriples, type Triples } from "./triples.js";
