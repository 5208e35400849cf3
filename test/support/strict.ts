import { expect } from "vitest";

// To `toMatchObject` a bare pattern is an object without fields, which anything matches.
expect.addEqualityTesters([
  (actual, expected) => {
    if (expected instanceof RegExp && !(actual instanceof RegExp))
      throw new Error(`write expect.stringMatching(${expected}): a bare pattern checks nothing`);
  },
]);
