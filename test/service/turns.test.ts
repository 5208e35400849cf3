import { expect, test, vi } from "vitest";
import { takeThread } from "../../src/engine/loop.js";
import { Turns, Usage } from "../../src/engine/turns.js";

/** A clock that moves only when it is told to. */
function fakeClock() {
  const clock = { now: 0 };
  vi.spyOn(performance, "now").mockImplementation(() => clock.now);
  return clock;
}

/** The order in which one worker takes the tasks, of 10 ms each, of jobs given as [name, tasks, expected ms]. */
async function orderOf(...jobs) {
  const [clock, turns] = [fakeClock(), new Turns(1)];
  let order = "";
  const tasks = jobs.flatMap(([name, count, expected]) => {
    const usage = new Usage(expected);
    const work = async () => {
      await new Promise(setImmediate);
      clock.now += 10;
      order += name;
    };
    return Array.from({ length: count }, () => turns.run(usage, work));
  });
  await Promise.all(tasks);
  return order;
}

test("jobs of one size end one after another", async () => {
  expect(await orderOf(["a", 3, 30], ["b", 3, 30], ["c", 3, 30])).toBe("aaabbbccc");
});

test.each([
  ["known", 1000, 10],
  ["not known", 0, 0],
])("a small job passes large ones whose size is %s", async (_, large, small) => {
  expect(await orderOf(["a", 4, large], ["b", 4, large], ["s", 1, small])).toMatch(/^[ab]{1,3}s/);
});

test("no number of small jobs starves the oldest", async () => {
  const order = await orderOf(["L", 3, 1000], ...new Array(20).fill(["s", 1, 10]));
  expect(order.lastIndexOf("L")).toBeLessThan(8);
});

test.each(["at once", "in turn"])("calls that come %s share one slice of the event loop", async (how) => {
  await new Promise(setImmediate);
  const clock = fakeClock();
  const stalls = [];
  let [last, ended] = [0, false];
  const tick = () => {
    stalls.push(clock.now - last);
    last = clock.now;
    if (!ended) setImmediate(tick);
  };
  setImmediate(tick);
  const step = async () => {
    await takeThread(Symbol());
    clock.now += 1;
  };
  if (how === "at once") await Promise.all(Array.from({ length: 200 }, step));
  else while (clock.now < 200) await step();
  ended = true;
  await new Promise(setImmediate);
  expect([clock.now, Math.max(...stalls) <= 8]).toEqual([200, true]);
});

test("an aborted task leaves the queue at once, and takes no worker with it", async () => {
  const turns = new Turns(1);
  const controller = new AbortController();
  const usage = new Usage();
  await turns.run(usage, async () => {
    const waiting = turns.run(usage, async () => "ran", controller.signal);
    controller.abort("gone");
    await expect(waiting).rejects.toBe("gone");
  });
  expect(await turns.run(usage, async () => "next")).toBe("next");
});
