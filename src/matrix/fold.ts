/** A name without its letter case, spacing, Unicode form and final period. pandas may write 100 as 100.0. */
export function fold(name: string): string {
  if (/^[a-z\d_-]*$/.test(name)) return name;
  return name
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/\s+/g, " ")
    .trim()
    .toLowerCase()
    .replace(/^(\d+)[.,]00?$|(?<=\p{L})\.$/u, "$1");
}

/** Per folded name, its place among `names`, or −1 if several have it. */
export function placesByFold(names: readonly string[]): Map<string, number> {
  const places = new Map<string, number>();
  for (const [place, name] of names.map(fold).entries()) places.set(name, places.has(name) ? -1 : place);
  return places;
}
