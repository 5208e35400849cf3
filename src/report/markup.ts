import { whole } from "../format.js";
import { childNameOf } from "../net/names.js";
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
export function childName(net: Net, index: number, node: number): string {
  return childNameOf(net, index, node) ?? `${index > 0 ? "unit" : "node"} ${node}`;
}

/** The same, as a link if the node is a unit. */
export function childLink(net: Net, index: number, node: number): Markup {
  const name = childName(net, index, node);
  return index > 0 ? html`<a href="#unit-${index - 1}-${node}">${name}</a>` : html`${name}`;
}

/** List items, of which all but the first few are folded away. */
export function chipList(chips: readonly Markup[], shown: number): Markup {
  const rest = chips.slice(shown);
  const folded =
    rest.length > 0 &&
    html`<details class="more"><summary>and ${whole(rest.length)} more</summary><ul class="chips">${rest}</ul></details>`;
  return html`<ul class="chips">${chips.slice(0, shown)}</ul>${folded}`;
}
