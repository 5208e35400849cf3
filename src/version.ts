/* The installed package: where its files are, and which build they are. */

import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CofireError } from "./errors.js";

export const VERSION: string = readVersion();

let build: string | undefined;

/** A file by its path from the package's root, which holds from src/ and from dist/. */
export function packageFile(path: string): URL {
  return new URL(`../${path}`, import.meta.url);
}

/**
 * Names the code that runs, such as "0.1.0+3fa9c2d41b07": two builds that may differ in a result differ in this.
 * The first call reads the built files.
 */
export function buildId(): string {
  build ??= `${VERSION}+${digestOfCode(fileURLToPath(packageFile("dist")))}`;
  return build;
}

function digestOfCode(folder: string): string {
  const hash = createHash("sha256");
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => /\.(js|wasm)$/.test(path))
    .map((path) => path.replaceAll("\\", "/"));
  for (const path of paths.sort()) hash.update(path).update(readFileSync(join(folder, path)));
  return hash.digest("hex").slice(0, 12);
}

function readVersion(): string {
  let cause: unknown;
  try {
    const { name, version } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
    if (name === "cofire") return version;
  } catch (error) {
    cause = error;
  }
  throw new CofireError(
    "WORKER_FAILED",
    'cofire cannot find its own files, as happens in a bundle: tell the bundler to leave "cofire" and "cofire/*" external, and install the package where the program runs',
    { cause },
  );
}
