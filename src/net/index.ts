export type { Activation, Layer, Net } from "./net.js";
export type { LayerReport, NetReport } from "./report.js";
