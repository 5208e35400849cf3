/* The entry of the thread that makes a sweep's files. Tables alone load no chart library. */

import type { Results } from "../statistics/summary.js";
import { type Rendered, renderTables } from "./tables.js";

export function tables(results: Results): Promise<Rendered> {
  return renderTables(results);
}

export async function everything(results: Results): Promise<Rendered> {
  const { drawFigures } = await import("./figures.js");
  return renderTables(results, drawFigures);
}
