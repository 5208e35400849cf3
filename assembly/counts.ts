export * from "./counts/bitsets";
export * from "./counts/lists";
export { fillBitRows, pickColumns, pickSums, readSums, sumBitRows } from "./counts/rows";
