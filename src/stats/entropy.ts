/** Saying which `count` of `total` cells are on, in nats: N·H(k/N). */
export function entropy(count: number, total: number): number {
  if (count <= 0 || count >= total) return 0;
  return count * Math.log(total / count) - (total - count) * Math.log1p(-count / total);
}
