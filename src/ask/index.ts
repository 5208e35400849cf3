export type { Basket } from "./basket.js";
export { decode, encode } from "./codes.js";
export { type EvaluateOptions, type Evaluation, evaluate } from "./evaluate.js";
export { type Explanation, explain } from "./explain.js";
export {
  audit,
  type Cell,
  type Ranking,
  type RankOptions,
  type Suggestion,
  type SuggestOptions,
  suggest,
} from "./rank.js";
