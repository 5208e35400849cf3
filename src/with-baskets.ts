import { Job } from "./engine/job.js";
import { areBaskets, type Baskets, fromBaskets } from "./matrix/baskets.js";

type Call = (...values: never[]) => Promise<unknown>;
type Widened<Values, At extends number> = { [I in keyof Values]: I extends `${At}` ? Baskets : Values[I] };

/**
 * The public form of a function whose argument `at` holds samples, and the next its options. It takes baskets too.
 *
 * @param converts which inputs become samples, for a function that has its own way with some
 */
export function withBaskets<Own extends Call, const At extends number>(
  call: Own,
  at: At,
  converts: (input: unknown) => input is Baskets = areBaskets,
): Own & ((...values: Widened<Parameters<Own>, At>) => ReturnType<Own>) {
  return new Proxy(call, {
    async apply(_call, _this, values: never[]): Promise<unknown> {
      if (!converts(values[at])) return call(...values);
      const job = new Job(values[at + 1] ?? {});
      return call(...values.with(at, (await fromBaskets(values[at], () => job.pause())) as never));
    },
  }) as never;
}
