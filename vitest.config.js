import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    setupFiles: ["test/support/setup.ts"],
    // A guard against hangs on a busy machine. No test measures time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
