import * as ask from "./ask/index.js";
import * as reading from "./engine/batches.js";
import * as engine from "./engine/engine.js";
import * as io from "./io/index.js";
import * as learner from "./learn/learn.js";
import { areSeveralBaskets } from "./matrix/baskets.js";
import * as net from "./net/index.js";
import { withOptions } from "./options.js";
import * as stats from "./stats/index.js";
import * as moments from "./stats/moments/index.js";
import { withBaskets } from "./with-baskets.js";

export type * from "./ask/index.js";
export type { Engine, EngineOptions } from "./engine/engine.js";
export type { Progress, RunOptions, Turn } from "./engine/job.js";
export { CofireError, type ErrorCode } from "./errors.js";
export type * from "./io/index.js";
export type { Learned, LearnOptions, Report } from "./learn/learn.js";
export type { Baskets } from "./matrix/baskets.js";
export type { Batch, DenseBatch, SparseBatch } from "./matrix/batch.js";
export type { Samples } from "./matrix/samples.js";
export type { EncodeOptions } from "./net/encode/encode.js";
export type * from "./net/index.js";
export type * from "./stats/index.js";
export type * from "./stats/moments/index.js";

export const createEngine = withOptions(engine.createEngine, 0, ["threads", "maxMemory"]);

export const learn = withOptions(withBaskets(learner.learn, 0), 1, [
  "depth",
  "weights",
  "exact",
  "soft",
  "units",
  "from",
  "force",
  "seed",
  "checkpoint",
  "redis",
]);
export const encode = withOptions(withBaskets(ask.encode, 1), 2, ["layer", "probabilities"]);
export const decode = withOptions(ask.decode, 2, ["layer"]);

export const evaluate = withOptions(withBaskets(ask.evaluate, 1, areSeveralBaskets), 2, ["steps"]);
export const suggest = withOptions(withBaskets(ask.suggest, 1, areSeveralBaskets), 2, [
  "top",
  "by",
  "exclude",
  "among",
]);
export const audit = withOptions(withBaskets(ask.audit, 1, areSeveralBaskets), 2, ["top"]);
export const explain = withOptions(ask.explain, 2, ["layer"]);

const DRAWING = ["count", "flip", "drop", "noise", "layer", "seed"] as const;
export const generate = withOptions(net.generate, 0, [
  "widths",
  "degree",
  "active",
  "weights",
  "wiring",
  "observed",
  "thresholds",
  "top",
  "correlation",
  "seed",
]);
export const sample = withOptions(net.sample, 1, DRAWING);
export const simulate = withOptions(net.simulate, 1, DRAWING);
export const score = withOptions(net.score, 2, ["seed", "count"]);
export const nameUnits = withOptions(net.nameUnits, 2, ["layer"]);
export const loadNet = withOptions(io.loadNet, 1, []);
export const saveNet = withOptions(io.saveNet, 2, ["force"]);

export const readSamples = withOptions(io.readSamples, 1, [
  "layout",
  "separator",
  "header",
  "encoding",
  "sampleColumn",
  "itemColumn",
  "valueColumn",
  "ignoreColumn",
  "ignoreRow",
  "ignoreItem",
  "split",
  "marks",
  "emptyAsZero",
  "skipEmptyLines",
  "foldNames",
  "asIs",
  "labels",
  "firstItem",
  "transpose",
  "binarize",
]);
export const toSamples = withOptions(io.toSamples, 1, ["labels", "sampleNames", "asIs"]);
export const writeSamples = withOptions(io.writeSamples, 2, ["sampleNames", "force"]);
export const batches = withOptions(reading.batches, 1, []);
export const summarize = withOptions(stats.summarize, 1, []);

export const countCofiring = withOptions(stats.countCofiring, 1, ["order", "minCount"]);
export const pairMoments = withOptions(moments.pairMoments, 1, ["nodes", "centered"]);
export const tripleMoments = withOptions(moments.tripleMoments, 1, ["pairs", "centered"]);
export const strongTriples = withOptions(moments.strongTriples, 1, ["minMoment"]);
