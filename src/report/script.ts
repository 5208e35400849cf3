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
/** What the search has changed, as [element, property, value before]. */
const changes = [];
let index;
let shown = "";

function change(element, property, value) {
  if (element[property] === value) return;
  changes.push([element, property, element[property]]);
  element[property] = value;
}

/** Per name, the chips and the units' titles that have it. */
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
  for (const chip of all(document, ".orphans li")) {
    if (!names.has(plain(chip.textContent))) names.set(plain(chip.textContent), []);
  }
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

function summary(hits) {
  const units = (test) => new Set(hits.filter(test).map((hit) => hit.closest("article"))).size;
  const parts = [
    [units((hit) => hit.matches("b")), "by its own name or number", "by their own names"],
    [units((hit) => hit.matches("li:not(.minus)")), "turns it on", "turn it on"],
    [units((hit) => hit.matches(".minus")), "turns it off", "turn it off"],
  ].filter(([count]) => count > 0);
  const words = parts.map(([count, one, many]) => counted(count) + " " + (count === 1 ? one : many));
  return counted(units(() => true)) + " found" + (hits.length > 0 ? ": " + words.join(", ") : "");
}

function search(wanted, kind) {
  index ??= indexNames();
  const exact = index.get(wanted);
  const named = exact ?? [...index].flatMap(([name, elements]) => (startsWord(name, wanted) ? elements : []));
  const allowed = { on: "li:not(.minus)", off: ".minus" }[kind] ?? "*";
  const hits = new Set(named.filter((hit) => hit.matches(allowed)));
  const units = new Set();
  const folds = new Set();
  for (const hit of hits) {
    change(hit, "className", hit.className + " hit");
    units.add(hit.closest("article"));
    folds.add(hit.closest(".more"));
  }
  folds.delete(null);
  for (const fold of folds) {
    change(fold, "open", true);
    for (const chip of all(fold, "li")) change(chip, "hidden", !hits.has(chip));
  }
  for (const section of all(document, "section")) {
    let found = 0;
    for (const group of all(section, ".group")) {
      const rows = all(group, "article");
      const own = rows.filter((row) => units.has(row));
      for (const row of own.length > 0 ? rows : []) change(row, "hidden", !units.has(row));
      change(group, "hidden", own.length === 0);
      change(group, "open", found < ROOM);
      found += own.length;
    }
    change(section.querySelector("output"), "value", summary([...hits].filter((hit) => section.contains(hit))));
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
    for (const [element, property, value] of changes.splice(0).reverse()) element[property] = value;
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
