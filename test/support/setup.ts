import fc from "fast-check";
import "./strict.js";

fc.configureGlobal({ seed: 1, numRuns: 50 });
