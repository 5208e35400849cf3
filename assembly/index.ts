export * from "./counts";
export * from "./linear";
export * from "./moments";
export * from "./sampling";
