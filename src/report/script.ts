/**
 * The search. The rest of the page works without it. The address after # is its only state, either a search or a
 * unit, so links, Back and reloading all end in `show`.
 */
export const SCRIPT: string = String.raw`
const box = document.querySelector("input");
const sign = document.querySelector("select");
const all = (parent, selector) => [...parent.querySelectorAll(selector)];
const plain = (text) => text.normalize("NFKC").trim().toLowerCase().replace(/\s+/g, " ");
const counted = (count) => count.toLocaleString("en-US");
/** Later groups stay folded once this many units are in view. */
const ROOM = 50;
/** The nodes without a parent that a search names. */
const ORPHANS = 5;
/** For each thing that the search has changed, a function that undoes it. */
const undo = [];
let index;
let shown = "";

function change(element, property, value) {
  const before = element[property];
  if (before === value) return;
  undo.push(() => (element[property] = before));
  element[property] = value;
}

/** Per name, the chips and the units' titles that have it, and the chip of a node without a parent. */
function indexNames() {
  const names = new Map();
  const add = (name, element) => names.get(name)?.push(element) ?? names.set(name, [element]);
  const addNumbered = (id, element) => {
    for (const prefix of ["", "unit "]) add(prefix + id.split("-")[2], element);
  };
  for (const title of all(document, "article b")) {
    add(plain(title.textContent), title);
    addNumbered(title.closest("article").id, title);
  }
  for (const chip of all(document, "article li")) {
    add(plain(chip.firstChild?.textContent ?? ""), chip);
    if (chip.firstChild?.hash) addNumbered(chip.firstChild.hash, chip);
  }
  for (const chip of all(document, ".orphans li")) add(plain(chip.textContent), chip);
  return names;
}

/** Scripts without capitals seldom have spaces, so a word of theirs may start anywhere. A number must be whole. */
function startsWord(name, wanted) {
  for (let at = name.indexOf(wanted); at >= 0; at = name.indexOf(wanted, at + 1)) {
    if (/^\d\d/.test(name.slice(at + wanted.length - 1))) continue;
    if (at === 0 || !/^[\p{Ll}\p{N}]{2}/u.test(name.slice(at - 1))) return true;
  }
  return false;
}

function summary(hits, orphans) {
  const units = (test) => new Set(hits.filter(test).map((hit) => hit.closest("article"))).size;
  const parts = [
    [units((hit) => hit.matches("b")), "by its own name or number", "by their own names"],
    [units((hit) => hit.matches("li:not(.minus)")), "turns it on", "turn it on"],
    [units((hit) => hit.matches(".minus")), "turns it off", "turn it off"],
  ].filter(([count]) => count > 0);
  const words = parts.map(([count, one, many]) => counted(count) + " " + (count === 1 ? one : many));
  const found = counted(units(() => true)) + " found" + (hits.length > 0 ? ": " + words.join(", ") : "");
  if (orphans.length === 0) return found;
  const names = orphans.slice(0, ORPHANS).map((chip) => "“" + chip.textContent.trim() + "”").join(", ");
  const more = orphans.length > ORPHANS ? " and " + counted(orphans.length - ORPHANS) + " more" : "";
  return found + ". No unit of this layer has an edge to " + names + more + ".";
}

/** Marks a hit. One that is folded away gets a copy in view, so that the fold still holds all that it says. */
function mark(hit) {
  const fold = hit.closest(".more");
  if (!fold) return change(hit, "className", hit.className + " hit");
  const copy = fold.previousElementSibling.appendChild(hit.cloneNode(true));
  copy.classList.add("hit");
  undo.push(() => copy.remove());
}

/** A logistic node has many slight parents, so the rows go by their weight on it, out of their groups. */
function rank(section, hits) {
  const size = (hit) => parseFloat(hit.querySelector("small")?.textContent ?? 0);
  const order = (a, b) => b.matches("b") - a.matches("b") || size(b) - size(a);
  for (const row of new Set([...hits].sort(order).map((hit) => hit.closest("article")))) {
    const place = document.createComment("");
    row.replaceWith(place);
    section.querySelector(".ranked").append(row);
    undo.push(() => place.replaceWith(row));
  }
}

function search(wanted, kind) {
  index ??= indexNames();
  const exact = index.get(wanted);
  // A number is a unit's whole name, but only a part of "node 5".
  const named =
    exact && !/^\d+$/.test(wanted)
      ? exact
      : [...index].flatMap(([name, elements]) => (startsWord(name, wanted) ? elements : []));
  const allowed = { on: "article li:not(.minus)", off: ".minus" }[kind] ?? "article *";
  for (const section of all(document, "section")) {
    const own = [...new Set(named)].filter((hit) => section.contains(hit));
    const hits = own.filter((hit) => hit.matches(allowed));
    const units = new Set(hits.map((hit) => hit.closest("article")));
    hits.forEach(mark);
    if (section.matches(".logistic")) rank(section, hits);
    let found = 0;
    for (const group of all(section, ".group")) {
      const rows = all(group, "article");
      const count = rows.filter((row) => units.has(row)).length;
      for (const row of count > 0 ? rows : []) change(row, "hidden", !units.has(row));
      change(group, "hidden", count === 0);
      change(group, "open", found < ROOM);
      found += count;
    }
    change(section.querySelector("output"), "value", summary(hits, own.filter((hit) => hit.closest(".orphans"))));
  }
  change(document.body, "className", "searching");
  change(document.querySelector(".partly"), "hidden", exact !== undefined);
}

function show() {
  const asked = new URLSearchParams(location.hash.slice(1));
  box.value = asked.get("find") ?? "";
  sign.value = asked.get("only") ?? "";
  const wanted = plain(box.value);
  const next = wanted && wanted + "\n" + sign.value;
  if (next !== shown) {
    for (const step of undo.splice(0).reverse()) step();
    if (wanted) search(wanted, sign.value);
    shown = next;
  }
  const group = document.getElementById(location.hash.slice(1))?.closest(".group");
  if (group) group.open = true;
}

/** A search is one entry in the history, however many keys it took. */
function ask() {
  const hash = "#" + new URLSearchParams({ find: box.value, ...(sign.value && { only: sign.value }) });
  history[location.hash.startsWith("#find=") ? "replaceState" : "pushState"](null, "", hash);
  show();
  scrollTo(0, 0);
}

box.addEventListener("input", ask);
sign.addEventListener("input", ask);
addEventListener("popstate", show);
document.querySelector("search").hidden = false;
show();
`;
