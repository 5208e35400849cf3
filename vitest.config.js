import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const built = fileURLToPath(new URL("dist/", import.meta.url));

export default defineConfig({
  // Tests name the source, and Node runs its build untransformed: the very modules that the pool's workers load.
  resolve: { alias: [{ find: /^(\.\.\/)+src\//, replacement: built }] },
  test: {
    include: ["test/**/*.test.ts"],
    setupFiles: ["test/support/setup.ts"],
    server: { deps: { external: [built] } },
    // Compiling the learner on a new thread costs more than a small test, so files share a process and its engine.
    isolate: false,
    restoreMocks: true,
    maxWorkers: "100%",
    // A guard against hangs on a busy machine. No test measures time.
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
