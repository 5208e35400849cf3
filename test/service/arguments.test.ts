import { expect, onTestFinished, test, vi } from "vitest";
import {
  batches,
  encode,
  generate,
  learn,
  pairMoments,
  sample,
  strongTriples,
  tripleMoments,
} from "../../src/index.js";

const net = await generate({ widths: [8, 32], degree: 6, active: 1 });
const samples = await sample(net, { count: 10 });

test.each([
  ["a path to batches", () => batches("samples.npz"), "BAD_INPUT", /^samples/],
  ["a promise to pairMoments", () => pairMoments(Promise.resolve(samples)), "BAD_INPUT", /^samples/],
  ["rows to tripleMoments", () => tripleMoments([[1, 2]], { pairs: [[0, 1]] }), "BAD_INPUT", /^samples/],
  ["a net to strongTriples", () => strongTriples(net, { minMoment: 1 }).next(), "BAD_INPUT", /^samples/],
  ["a net through JSON", () => encode(JSON.parse(JSON.stringify(net)), samples), "BAD_INPUT", /saveNet/],
  ["nothing to generate", () => generate(), "BAD_OPTION", /^widths/],
  [
    "a controller for its signal",
    () => learn(samples, { signal: new AbortController() }),
    "BAD_OPTION",
    /^signal/,
  ],
  ["a flag for onProgress", () => learn(samples, { onProgress: true }), "BAD_OPTION", /^onProgress/],
])("giving %s is refused by name", async (_, call, code, message) => {
  await expect(async () => call()).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});

test("a misspelt option is named to onWarning, or else once in a process warning", async () => {
  const emitted = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => emitted.mockRestore());
  const onWarning = vi.fn();
  await sample(net, { count: 1, flip: 0.1, flips: 0.1, unset: undefined, onWarning });
  const warning = expect.stringMatching(/^sample ignores the unknown option "flips"; it takes count, flip,/);
  expect([onWarning.mock.calls, emitted.mock.calls]).toEqual([[[warning]], []]);
  for (const _ of [1, 2]) await sample(net, { count: 1, flips: 0.1 });
  expect(emitted.mock.calls).toEqual([[warning, "CofireWarning"]]);
});
