import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { beforeAll, expect, test, vi } from "vitest";
import { generate, saveNet } from "../../src/index.js";
import { workspace } from "./support.js";

const { folder, path, start, output, read, write } = workspace();

beforeAll(async () =>
  saveNet(await generate({ widths: [5000, 5000], degree: 32, active: 4 }), path("net.npz")),
);

// Windows ends a process outright instead of sending it a signal.
test.skipIf(process.platform === "win32")("Ctrl-C in mid-write leaves the folder as it was", async () => {
  write("out.npz", "precious");
  const before = readdirSync(folder);
  const { child, ended } = start("sample net.npz --count 1e8 -o out.npz --force");
  try {
    await vi.waitUntil(() => readdirSync(folder).length > before.length, { timeout: 60_000 });
  } finally {
    child.kill("SIGINT");
  }
  expect(await ended).toEqual({ code: "SIGINT", stdout: "", stderr: "" });
  expect([readdirSync(folder), read("out.npz").toString()]).toEqual([before, "precious"]);
});

test("a reader that stops early is no error", async () => {
  const { child, ended } = start("show net.npz --all");
  await once(child.stdout, "data");
  child.stdout.destroy();
  expect(await ended).toMatchObject({ code: 0, stderr: "" });
});

test("the version is the package's", async () => {
  const { version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));
  expect(await output("--version")).toBe(`${version}\n`);
});
