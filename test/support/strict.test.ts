import { expect, test } from "vitest";

test("a bare pattern in toMatchObject fails its test", () => {
  expect(() => expect({ message: "this" }).toMatchObject({ message: /that/ })).toThrow("a bare pattern");
});
