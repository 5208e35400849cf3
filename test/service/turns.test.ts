import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { Turns } from "../../src/engine/turns.js";

test("a new job passes the waiting tasks of one that has had its time", async () => {
  const turns = new Turns(1);
  const order = [];
  const [large, small] = [{ milliseconds: 0 }, { milliseconds: 0 }];
  const task = (usage, name) => turns.run(usage, () => setTimeout(5).then(() => order.push(name)));
  await Promise.all([task(large, "large"), task(large, "large"), task(large, "large"), task(small, "small")]);
  expect(order).toEqual(["large", "small", "large", "large"]);
});

test("an aborted task leaves the queue at once, and takes no worker with it", async () => {
  const turns = new Turns(1);
  const controller = new AbortController();
  const usage = { milliseconds: 0 };
  await turns.run(usage, async () => {
    const waiting = turns.run(usage, async () => "ran", controller.signal);
    controller.abort("gone");
    await expect(waiting).rejects.toBe("gone");
  });
  expect(await turns.run(usage, async () => "next")).toBe("next");
});
