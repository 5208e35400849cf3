#!/usr/bin/env node
import { createProgram, explain } from "./program.js";

// A reader that has seen enough, such as `head`, is no failure. Files are complete before anything is printed.
process.stdout.on("error", (error: NodeJS.ErrnoException) =>
  process.exit(error.code === "EPIPE" ? 0 : explain(error)),
);
process.stderr.on("error", () => {});

process.exitCode = await createProgram()
  .parseAsync()
  .then(() => 0, explain);
