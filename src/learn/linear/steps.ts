import type { FitSettings } from "../../fit/fitted.js";
import type { Lists } from "../../matrix/lists.js";
import type { Random } from "../../random.js";
import { refitDensely } from "./dense-refit.js";
import { discover } from "./discover.js";
import { encode } from "./encode.js";
import { type Doubts, examineFit } from "./examine.js";
import { type Finished, finishLayer } from "./finish.js";
import { FLATTENED, proposeFlattened } from "./flatten.js";
import { widen } from "./focus.js";
import type { Fit, Model, Unit } from "./model.js";
import type { Bar } from "./node-fitter.js";
import { refit } from "./refit.js";
import { tidy } from "./tidy.js";
import type { WorkingSet } from "./working-set.js";

/** The learner's steps on one working set, each timed under its name. */
export class Steps {
  constructor(
    readonly set: WorkingSet,
    readonly settings: FitSettings,
  ) {}

  double(): Promise<void> {
    return this.settings.stopwatch.time("read", () => this.set.double());
  }

  discover(fit: Fit, random: Random, dense: boolean): Promise<Unit[]> {
    const { job, stopwatch } = this.settings;
    return stopwatch.time("discover", () => discover(job, this.set.rows, fit, random, dense));
  }

  async discoverFlattened(): Promise<Model> {
    const { job, seed, stopwatch, checkpoint } = this.settings;
    while (this.set.rows.count < FLATTENED.rows && this.set.room > 0) await this.double();
    return checkpoint.once(() =>
      stopwatch.time("discover", () => job.run(proposeFlattened, { rows: this.set.rows, seed })),
    );
  }

  tidy(fit: Fit, found: readonly Unit[], dense: boolean): Promise<{ model: Model; changed: boolean }> {
    const { job, stopwatch } = this.settings;
    return stopwatch.time("tidy", () => tidy(job, fit, found, dense));
  }

  encode(model: Model): Promise<Lists> {
    const { job, stopwatch } = this.settings;
    return stopwatch.time("encode", () => encode(job, this.set.rows, model));
  }

  refit(model: Model, codes: Lists, bar: Bar): Promise<Fit> {
    const { job, stopwatch } = this.settings;
    const { rows, origin } = this.set;
    return stopwatch.time("refit", () =>
      bar.dense
        ? job.run(refitDensely, { rows, origin, units: model.layer.units, codes, cut: bar.cut })
        : refit(job, rows, model, codes, bar),
    );
  }

  examine(fit: Fit): Promise<Doubts> {
    const { job, stopwatch } = this.settings;
    return stopwatch.time("report", () => job.run(examineFit, { rows: this.set.rows, fit }));
  }

  async finish(model: Model, { tangledUnits: tangled }: Doubts): Promise<Finished> {
    const { job, weights, stopwatch } = this.settings;
    const { rows, centres, scales, focus, samples } = this.set;
    const finished = await stopwatch.time("tidy", () =>
      job.run(finishLayer, { model, tangled, rows: rows.count, centres, scales, kind: weights }),
    );
    return focus ? widen(finished, focus, samples.rows) : finished;
  }
}
