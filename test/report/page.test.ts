import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { generate, learn, saveNet } from "../../src/index.js";
import { workspace } from "../cli/support.js";
import { logisticOf } from "../net/support.js";
import { launchBrowser, noBrowser } from "../support/browser.js";
import { coinFlips, samplesOf } from "../support/matrices.js";

const { path, output, run } = workspace();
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

test("the page may not replace the model", async () => {
  await saveNet(named, path("net.npz"));
  expect(await run("show net.npz --html net.npz")).toMatchObject({ code: 2 });
});

describe.skipIf(noBrowser)("the page, in a browser", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  /** Opens a net's page, which must raise no dialog or error and ask for no other file. */
  async function open(net) {
    await saveNet(net, path("net.npz"));
    await output("show net.npz --html page.html");
    const page = await browser.newPage();
    const events = [];
    for (const name of ["dialog", "pageerror", "console", "request"]) page.on(name, () => events.push(name));
    await page.goto(pathToFileURL(path("page.html")).href);
    expect(events).toEqual(["request"]);
    return page;
  }
  const texts = (page, selector) => page.locator(selector).allTextContents();

  test("lists units by importance, with names as text, signs and rates", async () => {
    const page = await open(named);
    expect(await texts(page, "article b")).toEqual(["unit 1", "unit 0"]);
    expect(await texts(page, "article span")).toEqual(["on in 25%", "on in 10%"]);
    expect(await texts(page, "article li")).toEqual([3, 4, 2, 0, 1].map((node) => labels[node]));
    expect(await texts(page, "li.minus")).toEqual([labels[2]]);
    expect((await texts(page, "svg title")).sort()).toEqual(labels.toSorted());

    await page.getByRole("searchbox").fill("<SCRIPT");
    expect(await texts(page, "article:visible b")).toEqual(["unit 0"]);
  });

  test("keeps the labels of the picture apart at 10,000 units, and links to folded units", async () => {
    const page = await open(await generate({ widths: [20, 10_000, 2000], degree: [6, 3], active: 1 }));
    const boxes = await page.evaluate(() =>
      Array.from(document.querySelectorAll(".net text"), (text) => text.getBoundingClientRect().toJSON()),
    );
    const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    expect(boxes.length).toBeGreaterThan(40);
    expect(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)))).toEqual([]);
    expect(await page.evaluate(() => document.querySelectorAll("#layer-0 article").length)).toBe(10_000);

    await page.evaluate(() => document.querySelector("#layer-1 article a").click());
    await page.waitForFunction(() => document.querySelector("#layer-0 details[open] :target") !== null);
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
    const page = await open({
      layers: [layer],
      topActive: null,
      report,
      labels: weights.map((_, i) => `<i>${i}.`),
    });
    const shown = () => texts(page, "article li:visible");
    expect((await shown()).slice(0, 2)).toEqual(["<i>39. 5", "<i>38. 4.88"]);
    expect(await texts(page, "article summary")).toEqual(["and 28 more"]);
    const text = await page.locator("body").innerText();
    expect(text).toMatch(/100 held-out samples.*-9\.50.*-12\.00/);
    expect(text).toContain("40% of the ones. A logistic layer");
    expect(text).not.toContain("samples reproduced");

    await page.getByRole("searchbox").fill("<i>3.");
    expect((await shown()).slice(12)).toEqual(["<i>3. 0.5"]);
    await page.getByRole("searchbox").fill("");
    expect(await shown()).toHaveLength(12);
  });

  test("marks the children that have thresholds", async () => {
    const page = await open({
      ...named,
      layers: [{ ...named.layers[0], thresholds: Float32Array.of(0, 0, 0, 0, 1) }],
    });
    expect(await texts(page, "article li")).toContain("tea [>1]");
    expect(await page.locator("body").innerText()).toContain("Thresholds: 0 at 4 nodes, 1 at 1 node.");
  });

  test("says what is unexplained when there are no units", async () => {
    const page = await open((await learn(samplesOf(coinFlips(500, 8, 0.2)))).net);
    const text = await page.locator("body").innerText();
    expect(text).toContain("No structure was found");
    expect(text).toContain("100% of the ones");
  });
});
