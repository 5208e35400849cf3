/* Where units fire in groups, pairs find the groups. Those overlap, as true units don't. */

import { type Context, defineTask } from "../../engine/task.js";
import { countRows, type Lists, rowLength, rowOf } from "../../matrix/lists.js";
import { Repeats } from "../../stats/counts/repeats.js";
import { poissonTail } from "../../stats/poisson.js";
import { WIDE } from "../threshold/settings.js";

export const groupsTask = defineTask(
  "wide.groups",
  ({ children, parents }: { children: Lists; parents: Lists }, context: Context): boolean => {
    const [units, nodes] = [countRows(children), countRows(parents)];
    const repeats = new Repeats(context, units);
    const probes = Math.min(units, WIDE.groups.probes);
    let overlapping = 0;
    for (let i = 0; i < probes; i++) {
      const unit = Math.floor((i * units) / probes);
      const own = rowOf(children, unit);
      const isBeyondChance = (other: number, k: number): boolean =>
        other !== unit &&
        units * poissonTail(repeats.counts[k], (own.length * rowLength(children, other)) / nodes) <
          WIDE.groups.alarm;
      overlapping += Number(repeats.among(parents, own, 2).some(isBeyondChance));
    }
    return overlapping > WIDE.groups.share * probes;
  },
);
