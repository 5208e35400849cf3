import { describe, expect, test } from "vitest";
import { evaluate, learn, loadNet, nameUnits, saveNet } from "../../src/index.js";
import { childrenOf, namesIn, rebuilt, rolesOf, tableOf } from "./support.js";

const ROLES = rolesOf("abcdef");
const COLUMNS = Object.values(ROLES).flat();

describe.each([
  ["threshold", {}, {}, 1],
  ["exact", { exact: true, weights: "ones" }, {}, 1],
  ["soft", { soft: true }, { chances: [0.9, 0.01] }, 3],
])("going on from a %s net", async (kind, options, noise, strong) => {
  const first = await tableOf(ROLES, 600, noise);
  const learned = (await learn(first, options)).net;
  const before = childrenOf(learned, strong);
  const unitOf = (letter) => before.findIndex(([child]) => child[0] === letter);
  const from = nameUnits(learned, { [unitOf("a")]: "admin", [unitOf("f")]: "fax" });

  test("keeps numbers and names, adds units and columns last, and lists the changes", async () => {
    // A logistic weight that the earlier samples vouch for only shrinks.
    const b = kind === "soft" ? ROLES.b : ROLES.b.slice(1);
    const { f: _, ...roles } = { ...rolesOf("g"), ...ROLES, a: [...ROLES.a, "wiki"], b };
    const labels = ["wiki", ...roles.g, ...COLUMNS.toReversed()];
    const second = await tableOf(roles, 2400, { ...noise, labels, seed: 2 });
    const { net, report } = await learn(second, { from });

    expect(net.labels).toEqual([...COLUMNS, "wiki", ...roles.g]);
    expect(childrenOf(net, strong)).toEqual([
      ...before.map(([[letter]]) => roles[letter] ?? ROLES.f),
      roles.g,
    ]);
    expect(net.layers[0]).toMatchObject({
      activation: from.layers[0].activation,
      names: [...from.layers[0].names, null],
    });
    expect(report).toMatchObject({
      addedColumns: ["wiki", ...roles.g],
      absentColumns: [],
      earlierSamples: 600,
    });
    const [{ added, changed, unused }] = report.layers;
    expect({ added, unused }).toEqual({ added: [6], unused: [unitOf("f")] });
    expect(changed.find(({ unit }) => unit === unitOf("a")).gained).toContain(net.labels.indexOf("wiki"));
    expect((await loadNet(await saveNet(net))).report).toEqual(net.report);
    if (kind === "soft") return;
    expect(changed).toHaveLength(2);
    expect(changed).toContainEqual({
      unit: unitOf("b"),
      gained: [],
      lost: [COLUMNS.indexOf("b0")],
      reweighted: [],
    });
    expect(Boolean(net.layers[0].exact)).toBe(kind === "exact");
    expect(await rebuilt(net, second)).toEqual(await namesIn(second));
    const faxes = await tableOf({ f: ROLES.f }, 20, { labels: net.labels });
    expect(await rebuilt(net, faxes)).toEqual(await namesIn(faxes));
  });

  test("loses nothing to a handful of samples", async () => {
    const { net, report } = await learn(await tableOf(ROLES, 4, { ...noise, seed: 3 }), { from });
    expect(childrenOf(net, strong)).toEqual(before);
    expect(report.layers[0]).toMatchObject({ added: [], changed: [] });
    if (kind !== "soft") return expect(await rebuilt(net, first)).toEqual(await namesIn(first));
    const [then, now] = [await evaluate(from, first), await evaluate(net, first)];
    expect(now.logLikelihood).toBeGreaterThan(then.logLikelihood - 0.05);
  });

  test("keeps the edges of a column that the matrix lacks", async () => {
    const narrow = await tableOf(ROLES, 300, { ...noise, labels: COLUMNS.slice(1), seed: 4 });
    const { net, report } = await learn(narrow, { from });
    expect(childrenOf(net, strong).slice(0, 6)).toEqual(before);
    expect([net.labels, report.absentColumns]).toEqual([COLUMNS, ["a0"]]);
    if (kind === "exact")
      expect(await rebuilt(net, { ...narrow, asIs: true })).toEqual(await namesIn(narrow));
    else expect(report.layers[0]).toMatchObject({ added: [], unused: [] });
  });
});
