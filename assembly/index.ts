export * from "./sampling";
