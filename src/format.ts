/** 12345 as "12,345". `toLocaleString` would add the loading of locale data to every run. */
export function whole(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** A count with its noun, such as "1 unit" or "2 units". */
export function counted(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** A number to three significant digits. */
export function rough(value: number): string {
  return String(Number(value.toPrecision(3)));
}

/** A share in percent, which reads 0% or 100% only if it is. */
export function percent(share: number): string {
  return share > 0.999 && share < 1 ? `${Math.floor(share * 10_000) / 100}%` : `${rough(100 * share)}%`;
}

const NAMES_IN_A_MESSAGE = 5;

/** The first few names or numbers, and how many more there are. */
export function listed(names: readonly (string | number)[]): string {
  const shown = names.slice(0, NAMES_IN_A_MESSAGE).map((name) => JSON.stringify(name));
  return names.length > shown.length
    ? `${shown.join(", ")} and ${names.length - shown.length} more`
    : shown.join(", ");
}
