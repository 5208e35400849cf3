/** The chance, about, of `count` or more when `mean` are expected. */
export function poissonTail(count: number, mean: number): number {
  let term = Math.exp(-mean);
  for (let k = 1; k <= count; k++) term *= mean / k;
  return count > mean ? term / (1 - mean / (count + 1)) : 1;
}
