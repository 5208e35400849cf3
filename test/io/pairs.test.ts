import { expect, test } from "vitest";
import { createEngine, readSamples } from "../../src/index.js";
import { cellsOf, expectCells, expectRefusal } from "./support.js";

const layout = "pairs";
const RIGHTS = "ann:jam,tea bob:tea";
const ORDERS = "Order,Day,Product,Units\n7,mon,jam,2\n7,mon,tea,1\n7,tue,tea,3\n7,mon,jam,1\n";

test.each([
  ["an index", ",user,item\n0,ann,jam\n1,bob,tea\n2,ann,tea", {}],
  ["R's row names", '"user" "item"\n"1" "ann" "jam"\n"2" "bob" "tea"\n"3" "ann" "tea"', {}],
  ["PowerShell's type line", '#TYPE Some.Class\n"Sam","Grp"\n"ann","jam"\n"bob","tea"\n"ann","tea"', {}],
  ["a header that starts with #", "#user,item\nann,jam\nbob,tea\nann,tea", {}],
  ["a header below a comment", "# made, today\nwho,what\nann,jam\nbob,tea\nann,tea", { header: true }],
  ["names in a comment", "# what,who\njam,ann\ntea,bob\ntea,ann", { sampleColumn: "who" }],
  [
    "names in another case",
    "a,Who,What\n1,ann,jam\n1,bob,tea\n1,ann,tea",
    { sampleColumn: "who", itemColumn: "WHAT" },
  ],
  [
    "a long separator",
    "ann::5::jam\nbob::4::tea\nann::2::tea",
    { separator: "::", sampleColumn: 1, itemColumn: "3" },
  ],
  ["lists", 'user,groups\nann,"jam; tea"\nbob,tea', { split: ";" }],
  ["lists without quotes", "user,groups\nann,jam;tea\nbob,tea;", { split: ";" }],
  ["lists beside spaces", "ann jam;tea\nbob tea", { split: ";" }],
  ["Python's lists", "user,items\nann,\"['jam', 'tea']\"\nbob,['tea']", { split: "," }],
  [
    "a note over several lines",
    'u,i,note\nann,jam,"a\n# b"\nbob,tea,\nann,tea,c',
    { sampleColumn: "u", itemColumn: "i" },
  ],
  ["UTF-16", Buffer.from("\ufeffann\tjam\r\nbob\ttea\r\nann\ttea", "utf16le"), { encoding: "utf-16le" }],
])("reads %s", async (_, text, options) => {
  await expectCells(text, { layout, ...options }, RIGHTS);
});

test("columns are chosen by name, and values add up", async () => {
  const options = { layout, sampleColumn: ["Order", "Day"], itemColumn: "Product" };
  await expectCells(ORDERS, options, "7|mon:jam,tea 7|tue:tea");
  await expectCells(ORDERS, { ...options, valueColumn: "Units" }, "7|mon:jam=3,tea 7|tue:tea=3", /counts/);
  await expectCells(`May\n${ORDERS}`, options, "7|mon:jam,tea 7|tue:tea", /line 1.*title/);
});

test.each([
  ["1", "0"],
  ["Y", "N"],
  ["Allow", "Deny"],
  ["t", "f"],
])("a denial stays one, as %s and %s", async (yes, no) => {
  const text = `user,right,state\nann,jam,${yes}\nann,jam,${yes}\nann,oat,${no}\nbob,jam,${no}`;
  await expectCells(text, { layout, valueColumn: "state" }, "ann:jam bob:");
  for (const options of [{}, { sampleColumn: 1, itemColumn: 2 }])
    await expectRefusal(cellsOf(text, { layout, ...options }), /"state".*--value-column/);
});

test("a denial among other words is noticed, and the hints lead to it", async () => {
  const text = "user,right,level\nann,jam,Read\nann,oat,No Access\nbob,jam,Edit";
  const options = { layout, sampleColumn: 1, itemColumn: 2 };
  await expectRefusal(cellsOf(text, options), /line 3.*--value-column/);
  await expectRefusal(cellsOf(text, { ...options, valueColumn: 3 }), /"Read".*--marks/);
  const marks = { read: 1, edit: 1, "no access": 0 };
  await expectCells(text, { ...options, valueColumn: 3, marks }, "ann:jam bob:jam");
});

test.each([",variable,value", ",,0"])(
  "the index of a table melted under %j names the samples",
  async (head) => {
    const text = `${head}\n0,jam,1\n1,jam,0\n0,tea,0\n1,tea,1`;
    await expectRefusal(cellsOf(text, { layout, header: true }), /--value-column/);
    await expectCells(text, { layout, header: true, valueColumn: 3 }, "0:jam 1:tea");
  },
);

test("a melted table is not read as all ones in silence, whatever its words", async () => {
  const lines = Array.from({ length: 20 }, (_, i) => `u${i >> 1},p${i % 2},${i % 3 ? "sim" : "não"}`);
  await expectRefusal(
    cellsOf(lines.join("\n"), { layout, sampleColumn: 1, itemColumn: 2 }),
    /every sample with every item.*--value-column/,
  );
});

test("rows with a gap in a column of numbers are not taken for titles", async () => {
  const text =
    "a,b,c,d\nann,jam,x,\nbob,tea,x,\nann,tea,x,5\nann,tea,x,6\nann,tea,x,6\nann,tea,x,6\nann,tea,x,6";
  await expectCells(text, { layout, sampleColumn: 1, itemColumn: 2 }, RIGHTS);
});

test("a mark inside the ids is not the separator", async () => {
  await expectCells("user,item\nsso|a,jam\nsso|b,tea", { layout }, "sso|a:jam sso|b:tea");
  await expectCells("user,item\na;1,jam\nb;2,tea", { layout }, "a;1:jam b;2:tea");
  await expectCells("sep=,\nsso|a,jam\nsso|b,tea", { layout }, "sso|a:jam sso|b:tea");
  await expectRefusal(cellsOf("sso|a,jam\nsso|b,tea", { layout }), /line 1, "sso\|a,jam".*--separator/);
});

test("a line without an item keeps its sample", async () => {
  await expectCells("user,item\nann,jam\nbob,", { layout }, "ann:jam bob:");
});

test.each(['\ufeff"user","item"', "USER, Item"])(
  "the header %j of a joined file is passed over",
  async (again) => {
    await expectCells(`user,item\nann,jam\n${again}\nbob,tea\nann,tea`, { layout }, RIGHTS);
  },
);

test("a name above numbered samples is one of them", async () => {
  await expectCells("root,7\n1,5\n2,5\n1,6", { layout }, "1:5,6 2:5 root:7");
});

test("names that hold a comma are not taken for lists", async () => {
  const text = 'ann,"salt, fine"\nann,"salt, coarse"\nbob,"CN=a,OU=b"\nbob,tea';
  expect((await cellsOf(text, { layout })).warnings).toEqual([]);
});

test.each([
  [ORDERS, {}, /line 1 has 4 fields.*--sample-column and --item-column/],
  ["id,role,permission\n1,a,x\n2,a,y", {}, /--sample-column and --item-column/],
  [ORDERS, { sampleColumn: "Order" }, /choose with --item-column,/],
  [ORDERS, { sampleColumn: "Ordr", itemColumn: 3 }, /no column "Ordr".*"Order", "Day"/],
  [ORDERS, { sampleColumn: 1, itemColumn: 5 }, /no column 5/],
  [`${ORDERS}8,mon,salt, fine,1`, { sampleColumn: "Order", itemColumn: 3 }, /line 6.* has 5 fields/],
  [ORDERS, { sampleColumn: "Order", itemColumn: 3, valueColumn: 2 }, /line 2, column 2 is "mon"/],
  ["a,x,1\nb,x,", { valueColumn: 3 }, /line 2, column 3 is empty.*--empty-as-zero/],
  ["a,a,b\n1,2,3", { sampleColumn: "a", itemColumn: "b" }, /two columns named "a"/],
  [Buffer.from("ann,jam\nbob,caf\xe9\n", "latin1"), {}, /line 2, "bob,caf.*--encoding/],
])("refuses, %#", async (text, options, cause) => {
  await expectRefusal(cellsOf(text, { layout, ...options }), cause);
});

test.each([
  [{ layout, sampleColumn: 1, itemColumn: 1 }, /already chosen/],
  [{ layout, sampleColumn: "who", header: false }, /no header/],
  [{ layout, itemColumn: 0 }, /itemColumn must be/],
  [{ valueColumn: 2 }, /valueColumn needs --layout pairs/],
  [{ marks: { 2: 1 } }, /marks must be/],
  [{ marks: { pass: 2 } }, /marks must be/],
  [{ layout, marks: { pass: 1 } }, /needs --value-column/],
  [{ encoding: "klingon" }, /encoding must be/],
  [{ separator: "" }, /separator must be/],
])("refuses the options %j", async (options, cause) => {
  await expectRefusal(cellsOf("1,2", options), cause, "BAD_OPTION");
});

test("the samples' names count toward maxMemory, and come out in order", async () => {
  const names = Array.from(
    { length: 12_000 },
    (_, i) => `${i % 3 ? "customer" : "клиент"} ${(i * 7919) % 12_007}`,
  );
  const bytes = Buffer.from(names.map((name) => `${name},jam`).join("\n"));
  expect((await readSamples(bytes, { layout })).sampleNames).toEqual(names.sort());
  const engine = createEngine({ maxMemory: 2 ** 20 });
  await expectRefusal(readSamples(bytes, { layout, engine }), /limit is 1 MiB/, "TOO_LARGE");
});
