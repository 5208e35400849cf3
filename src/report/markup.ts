import type { Net } from "../net/net.js";

/** Text that is HTML already. Anything else is escaped on its way into a page. */
export class Markup {
  constructor(readonly text: string) {}
}

type Piece = Markup | string | number | false | undefined | readonly Piece[];

function render(piece: Piece): string {
  if (piece instanceof Markup) return piece.text;
  if (Array.isArray(piece)) return piece.map(render).join("");
  if (piece === false || piece === undefined) return "";
  return String(piece).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template tag that escapes every value, so that a name can never become an element. */
export function html(parts: TemplateStringsArray, ...pieces: readonly Piece[]): Markup {
  return new Markup(parts.map((part, i) => part.replace(/\n\s*/g, "\n") + render(pieces[i])).join(""));
}

/** What the page calls a node below layer `index`. */
export function childName({ labels }: Net, index: number, node: number): string {
  return index > 0 ? `unit ${node}` : (labels?.[node] ?? `node ${node}`);
}
