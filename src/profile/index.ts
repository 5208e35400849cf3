export type { Learner, NetMaker } from "./plugins/module.js";
export { type ProfileOptions, profile } from "./profile.js";
export type { Exponent } from "./statistics/exponents.js";
export type { Estimate } from "./statistics/intervals.js";
export type { PointSummary, Summary } from "./statistics/summary.js";
export type { Sweep } from "./sweep.js";
export { type WorkOptions, work } from "./work.js";
