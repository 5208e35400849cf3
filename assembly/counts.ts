export * from "./counts/bitsets";
export * from "./counts/lists";
