import { spawnSync } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";

const root = fileURLToPath(new URL("..", import.meta.url));
const SNIPPET = /^ *```(?:js|ts|javascript|typescript)\b.*\n([\s\S]*?)^ *```$/gm;

/** A page's snippets as files, padded so that an error names the page and its line. */
function snippetsOf(page, text) {
  return Array.from(text.matchAll(SNIPPET), ({ 1: code, index }) => {
    const line = text.slice(0, index).split("\n").length;
    return [`${page.replace("/", "-")}.${line}.mts`, "\n".repeat(line) + code];
  });
}

/** What the compiler says of these files, in a strict project that has installed the built package. */
function compile(files) {
  const folder = mkdtempSync(join(tmpdir(), "cofire-snippets-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(root, join(folder, "node_modules/cofire"));
  symlinkSync(join(root, "node_modules/@types"), join(folder, "node_modules/@types"));
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    target: "es2023",
    module: "nodenext",
    types: ["node"],
  };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  for (const [name, code] of files) writeFileSync(join(folder, name), code);
  const { status, stdout } = spawnSync(join(root, "node_modules/.bin/tsc"), {
    cwd: folder,
    encoding: "utf8",
  });
  return { status, stdout };
}

test("every snippet in the manual compiles on its own as strict TypeScript", () => {
  const pages = ["README.md", ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`)];
  const files = pages
    .filter((page) => page.endsWith(".md"))
    .flatMap((page) => snippetsOf(page, readFileSync(join(root, page), "utf8")));
  expect(files.length).toBeGreaterThan(5);
  expect(compile(files)).toEqual({ status: 0, stdout: "" });
});

test("a snippet that misuses the package is caught, at its line", () => {
  const page =
    'Text.\n\n```js\nimport { loadNet } from "cofire";\n(await loadNet("net.npz")).report.samples;\n```\n';
  expect(compile(snippetsOf("page.md", page)).stdout).toMatch(
    /page\.md\.3\.mts\(5,1\).*possibly 'undefined'/,
  );
});
