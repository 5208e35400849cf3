import { writeFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { audit, generate, learn, loadNet, nameUnits, readSamples, saveNet } from "../../src/index.js";
import { pageOf } from "../../src/report/page.js";
import { workspace } from "../cli/support.js";
import { logisticOf } from "../net/support.js";
import { launchBrowser, noBrowser } from "../support/browser.js";
import { coinFlips, rowsOf, samplesOf } from "../support/matrices.js";
import { shop } from "../support/nets.js";

const { path, run } = workspace({ inProcess: true });
const labels = [
  "<script>alert(1)</script>",
  "=1+1",
  '"><img src=x onerror=alert(1)>',
  "</title>&amp;",
  "tea",
];
const named = {
  labels,
  topActive: null,
  layers: [
    {
      activation: "threshold",
      units: 2,
      nodes: 5,
      indptr: Int32Array.of(0, 2, 5),
      indices: Int32Array.of(0, 1, 2, 3, 4),
      weights: Float32Array.of(1, 1, -1, 1, 1),
      rates: Float32Array.of(0.1, 0.25),
    },
  ],
};

/** Of a colour such as "rgb(20, 24, 31)", as WCAG defines it. */
function luminance(colour) {
  const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  const [red, green, blue] = colour.match(/\d+/g).map((value) => linear(value / 255));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

test("the page may not replace the model", async () => {
  await saveNet(named, path("net.npz"));
  expect(await run("show net.npz --html net.npz")).toMatchObject({ code: 2 });
});

describe.skipIf(noBrowser)("the page, in a browser", () => {
  let browser: Browser;
  let page: Page;
  const events = [];
  beforeAll(async () => {
    browser = await launchBrowser();
    page = await browser.newPage();
    page.setDefaultTimeout(0);
    for (const name of ["dialog", "pageerror", "console", "request"]) page.on(name, () => events.push(name));
  });
  afterEach(() => expect(events).toEqual(["request"]));
  afterAll(() => browser.close());

  /** Opens a net's page, which must raise no dialog or error and ask for no other file. */
  async function open(net, viewport = { width: 1200, height: 700 }) {
    writeFileSync(path("page.html"), [...pageOf(net, "net")].join(""));
    await page.goto("about:blank");
    await page.setViewportSize(viewport);
    events.length = 0;
    await page.goto(pathToFileURL(path("page.html")).href);
  }
  const texts = (selector) => page.locator(selector).allTextContents();
  const find = (text) => page.getByRole("searchbox").fill(text);
  const visibleUnits = () => page.locator("article:visible").evaluateAll((rows) => rows.map(({ id }) => id));
  /** Whether the row that the address names lies in the window, clear of the search box. */
  const targetIsInView = () =>
    page.evaluate(() => {
      const { top, bottom } = document.querySelector(":target").getBoundingClientRect();
      return top >= document.querySelector("search").getBoundingClientRect().bottom && bottom <= innerHeight;
    });
  const namedShop = nameUnits(shop, { 0: "baking", 2: "tea time" });

  test("lists units by importance, with names as text, signs and rates", async () => {
    await open(named);
    expect(await texts("article b")).toEqual(["unit 1", "unit 0"]);
    expect(await texts("article span")).toEqual(["on in 25%", "on in 10%"]);
    expect(await texts("article li")).toEqual([3, 4, 2, 0, 1].map((node) => labels[node]));
    expect(await texts("li.minus")).toEqual([labels[2]]);
    expect((await texts(".wide title")).sort()).toEqual(labels.toSorted());

    await find("<SCRIPT");
    expect(await texts("article:visible b")).toEqual(["unit 0"]);
  });

  test("keeps the labels of the picture apart at 10,000 units, lands on folded units, and finds a numbered node", async () => {
    const net = await generate({ widths: [20, 10_000, 2000], degree: [6, 3], active: 1 });
    await open(net);
    const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    for (const [shape, width] of Object.entries({ narrow: 360, wide: 1200 })) {
      await page.setViewportSize({ width, height: 700 });
      const boxes = await page.evaluate(
        (selector) =>
          Array.from(document.querySelectorAll(selector), (text) => text.getBoundingClientRect().toJSON()),
        `.${shape} text`,
      );
      expect(boxes.filter(({ left, right }) => left > 0 && right < width).length).toBeGreaterThan(40);
      expect(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)))).toEqual([]);
    }
    expect(await page.evaluate(() => document.querySelectorAll("#layer-0 article").length)).toBe(10_000);

    await page.evaluate(() => {
      const links = [...document.querySelectorAll("#layer-1 .children a")];
      links
        .find(({ hash }) => document.querySelector(`details:not([open]) > :nth-child(n + 300)${hash}`))
        .click();
    });
    await page.evaluate(
      () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
    );
    expect(await targetIsInView()).toBe(true);

    await find("node 5");
    const parents = net.layers[0].indices.filter((node) => node === 5).length;
    expect(await texts("#layer-0 .hit")).toEqual(new Array(parents).fill("node 5"));
    expect(await texts("#layer-0 article:visible")).toHaveLength(parents);
  });

  test("counts what is left unexplained as audit does, and names the nodes without a parent", async () => {
    const samples = await readSamples(fileURLToPath(new URL("../../examples/access.csv", import.meta.url)));
    const { net } = await learn(samples);
    await open(await loadNet(await saveNet(net)));
    const { cells } = await audit(net, samples, { top: 3 });
    expect(cells.map(({ node }) => node).sort()).toEqual(["payroll", "payroll", "production"]);
    expect(await texts(".worst li")).toEqual(["payroll 2", "production 1"]);
    const ones = (await rowsOf(samples)).flat().filter(Boolean).length;
    expect(await texts(".left > p")).toEqual([`3 of ${ones} ones, in 3 of 120 samples.`]);
    expect(await texts("dd")).toContain("97.5%");
    expect(await texts(".orphans li")).toEqual(["payroll"]);
  });

  test("follows links out of a search, and keeps the box in step with Back and Forward", async () => {
    await open(namedShop, { width: 1200, height: 300 });
    await page.getByRole("searchbox").pressSequentially("flour");
    await page.locator("#unit-1-1").getByRole("link", { name: "tea time" }).click();
    const state = async () => [await page.getByRole("searchbox").inputValue(), (await visibleUnits()).length];
    expect(await state()).toEqual(["", 5]);
    expect(await targetIsInView()).toBe(true);
    await page.goBack();
    expect(await state()).toEqual(["flour", 2]);
    await page.goBack();
    expect(await state()).toEqual(["", 5]);
    await page.goForward();
    expect(await state()).toEqual(["flour", 2]);
  });

  test("matches whole names, then the starts of words, and never the middle of one", async () => {
    await open(shop);
    for (const [text, hits] of [
      ["war", []],
      ["ware", []],
      [" Disk", ["disk"]],
      ["dis", ["hard disk", "disk"]],
    ]) {
      await find(text);
      expect(await texts("#layer-0 .hit")).toEqual(hits);
      expect(await page.locator(".partly").isVisible()).toBe(["ware", "dis"].includes(text));
    }
    const colours = await page
      .locator("#unit-0-1 li")
      .evaluateAll((chips) => chips.map((chip) => getComputedStyle(chip).backgroundColor));
    expect(colours[1]).not.toBe(colours[0]);
  });

  test("takes a number for whole", async () => {
    await open({ ...named, labels: ["room 5 east", "room 50", "room 51", "room 15", "tea"] });
    await find("room 5");
    expect(await texts(".hit")).toEqual(["room 5 east"]);
  });

  test("tells on from off", async () => {
    await open(shop);
    await find("tea");
    expect(await texts("#layer-0 output")).toEqual(["2 found: 1 turns it on, 1 turns it off"]);
    await page.getByRole("combobox").selectOption("off");
    expect(await visibleUnits()).toEqual(["unit-0-1"]);
    await page.getByRole("combobox").selectOption("on");
    expect(await visibleUnits()).toEqual(["unit-1-1", "unit-0-2"]);
  });

  test("finds a unit by its number or its name", async () => {
    await open(namedShop);
    for (const text of ["2", "unit 2", "Tea time"]) {
      await find(text);
      expect(await texts("b.hit")).toEqual(["tea time"]);
      expect(await texts("#layer-1 .hit")).toEqual(["tea time", "tea time"]);
    }
  });

  test("gives each row's layer, and the observed nodes that an upper unit turns on", async () => {
    await open(namedShop);
    expect(await texts("header a")).toEqual([
      "layer 1",
      "layer 1",
      "layer 0",
      "layer 0, unit 2",
      "layer 0, unit 0",
    ]);
    // One child turns tea on and the other off, so it stays off.
    expect(await texts("#unit-1-0 .reach li")).toEqual(["software", "hard disk", "disk", "milk", "lemon"]);
  });

  test("opens on a phone with the picture's names in view", async () => {
    await open(namedShop, { width: 360, height: 640 });
    const inView = await page.evaluate(() =>
      [...document.querySelectorAll(".net text")]
        .filter((text) => {
          const { width, left, right, bottom } = text.getBoundingClientRect();
          return width > 0 && left >= 0 && right <= innerWidth && bottom <= innerHeight;
        })
        .map((text) => text.textContent),
    );
    expect(inView).toEqual(expect.arrayContaining(["baking", "tea time", ...shop.labels.slice(0, -1)]));
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });

  test("folds a logistic unit's slight children away, and finds them", async () => {
    const weights = Array.from({ length: 40 }, (_, node) => (node + 1) / 8);
    const layer = logisticOf([weights], new Array(40).fill(3), [0.1]);
    const report = {
      samples: 900,
      layers: [
        {
          units: 1,
          edges: 40,
          negativeEdges: 0,
          meanActive: 0.1,
          exactShare: 0,
          explainedShare: 0.6,
          noise: {},
          needsMoreSamples: false,
        },
      ],
      notes: [],
      heldOut: { samples: 100, logLikelihood: -9.5, independent: -12 },
    };
    await open({
      layers: [layer],
      topActive: null,
      report,
      labels: weights.map((_, i) => `<i>${i}.`),
    });
    const shown = () => texts("article li:visible");
    expect((await shown()).slice(0, 2)).toEqual(["<i>39. 5", "<i>38. 4.88"]);
    expect(await texts("article summary")).toEqual(["and 28 more"]);
    const text = await page.locator("body").innerText();
    expect(text).toMatch(/100 held-out samples.*-9\.50.*-12\.00/);
    expect(text).toContain("40% of the ones. A logistic layer");
    expect(text).not.toContain("samples reproduced");

    await find("<i>3.");
    expect((await shown()).slice(12)).toEqual(["<i>3. 0.5"]);
    await page.locator("article summary").click();
    expect(await shown()).toHaveLength(12 + 1 + 28);
    await page.locator("article summary").click();
    await find("");
    expect(await shown()).toHaveLength(12);
  });

  test("ranks logistic hits by weight, finds a node by its bare number, and names one without a parent", async () => {
    const weights = [
      [0.25, 5, 5, 0],
      [-0.5, 4, 0, 0],
      [6, 0, 0, 0],
    ];
    await open({ layers: [logisticOf(weights, [3, 3, 3, 3], [0.5, 0.3, 0.01])], topActive: null });
    const byImportance = ["unit-0-0", "unit-0-1", "unit-0-2"];
    await find("node 0");
    expect(await visibleUnits()).toEqual(byImportance.toReversed());
    await find("2");
    expect(await texts(".hit")).toEqual(["unit 2", "node 2 5"]);
    await find("node 3");
    expect(await texts("output")).toEqual(["0 found. No unit of this layer has an edge to “node 3”."]);
    await find("");
    expect(await visibleUnits()).toEqual(byImportance);
  });

  test("has its units in view at any width, and its faintest texts legible in the dark", async () => {
    await open({ layers: [logisticOf([[6, 2]], [3, 3], [0.1])], topActive: null });
    for (const width of [761, 860, 861, 1000]) {
      await page.setViewportSize({ width, height: 700 });
      const { x } = await page.locator(".net:visible a text").boundingBox();
      expect(x).toBeGreaterThan(0);
    }
    await page.emulateMedia({ colorScheme: "dark" });
    await find("node 0");
    const pairs = await page.evaluate(() => {
      const [figure, box] = [document.querySelector(".hit small"), document.querySelector("input")];
      return [
        [getComputedStyle(figure).color, getComputedStyle(figure.parentElement).backgroundColor],
        [getComputedStyle(box, "::placeholder").color, getComputedStyle(box).backgroundColor],
      ];
    });
    await page.emulateMedia({ colorScheme: null });
    for (const [ink, paper] of pairs)
      expect((luminance(ink) + 0.05) / (luminance(paper) + 0.05)).toBeGreaterThan(4.5);
  });

  test("marks the children that have thresholds", async () => {
    await open({
      ...named,
      layers: [{ ...named.layers[0], thresholds: Float32Array.of(0, 0, 0, 0, 1) }],
    });
    expect(await texts("article li")).toContain("tea [>1]");
    expect(await page.locator("body").innerText()).toContain("Thresholds: 0 at 4 nodes, 1 at 1 node.");
  });

  test("says what is unexplained when there are no units", async () => {
    await open((await learn(samplesOf(coinFlips(500, 8, 0.2)))).net);
    const text = await page.locator("body").innerText();
    expect(text).toContain("No structure was found");
    expect(text).toMatch(/(\d+) of \1 ones, in \d+ of 500 samples/);
  });
});
