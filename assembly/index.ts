export * from "./counts";
export * from "./discovery";
export * from "./encoder";
export * from "./linear";
export * from "./logistic";
export * from "./moments";
export * from "./refit";
export * from "./sampling";
