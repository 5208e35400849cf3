type Numbers = Int32Array | Float32Array | Float64Array | readonly number[];

/** The value that this share of `values` lies below, or 0 if there are none. */
export function quantile(values: Numbers, share: number): number {
  const sorted = ArrayBuffer.isView(values) ? values.toSorted() : new Float64Array(values).sort();
  return sorted[Math.floor(share * values.length)] ?? 0;
}

export function median(values: Numbers): number {
  return quantile(values, 1 / 2);
}
