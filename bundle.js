// The last step of the build. Node takes over a millisecond to load a module, and a short run needs two hundred. So the
// modules that load together move into one file, and each leaves a file in its place that exports the same names.

import { readdirSync } from "node:fs";
import { build } from "rolldown";

const modules = readdirSync("dist", { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".js"));

/** Each takes in what its first modules import, unless an earlier one has. */
const PARTS = {
  basics: ["version"],
  library: ["worker", "io/index", "learn/learn", "learn/threshold/tasks"],
  ...Object.fromEntries(
    ["linear", "joint", "soft", "exact"].map((name) => [name, [`learn/${name}/fit`, `learn/${name}/tasks`]]),
  ),
  text: ["io/text/read-text"],
  cli: ["cli/program"],
  api: ["index"],
};

await build({
  input: Object.fromEntries(modules.map((path) => [path.slice(0, -".js".length), `dist/${path}`])),
  platform: "node",
  external: (id) => !id.startsWith(".") && !id.includes("dist/") && !id.includes("dist\\"),
  preserveEntrySignatures: "allow-extension",
  treeshake: false,
  checks: { ineffectiveDynamicImport: false },
  output: {
    dir: "dist",
    // `packageFile` counts on being one folder below the package's root.
    chunkFileNames: "_[name].js",
    comments: false,
    minifyInternalExports: false,
    codeSplitting: {
      groups: Object.entries(PARTS).map(([name, firsts]) => ({
        name,
        test: (id) => firsts.some((first) => id.replaceAll("\\", "/").endsWith(`dist/${first}.js`)),
      })),
    },
  },
});
