import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { dirname } from "node:path";
import { parse } from "csv-parse/sync";
import { afterAll, expect, test } from "vitest";
import { pluginsOf } from "../../src/cli/plugins.js";
import { createEngine, generate, saveNet } from "../../src/index.js";
import { profile } from "../../src/profile/index.js";
import { Plugins } from "../../src/profile/plugins/plugins.js";
import { Threads } from "../../src/profile/threads.js";
import { workspace } from "../cli/support.js";
import { SMALL, until } from "./support.js";

const { path, read, write, run, start } = workspace();
const COFIRE = JSON.stringify(new URL("../../dist/index.js", import.meta.url).href);
const engine = createEngine({ threads: 1 });
const noNumPy = spawnSync("python3", ["-c", "import numpy"]).status !== 0;

const node = (code) => [process.execPath, "-e", code, "{samples}", "{model}", "{widths}"];
write(
  "narrow.mjs",
  `import { generate } from ${COFIRE};
  export default (_, { engine }) => generate({ widths: [4, 8], degree: 2, active: 1, engine });`,
);
write("text.mjs", 'export default () => "a net";');
write("none.mjs", "export const learn = () => {};");
const learners = {
  numpy: ["python3", "examples/learners/overlaps.py", "{samples}", "{model}"],
  narrow: path("narrow.mjs"),
  text: path("text.mjs"),
  none: path("none.mjs"),
  absent: ["no-such-program", "{samples}", "{model}"],
  crashes: node('console.error("first\\nwidths", process.argv[3]); process.exit(3)'),
  idle: node(""),
  garbles: node('fs.writeFileSync(process.argv[2], "no model")'),
  hangs: node(
    `fs.writeFileSync(${JSON.stringify(path("hung"))}, process.pid + " " + process.argv[1]); setInterval(() => {}, 1000)`,
  ),
};
const threads = new Threads(await Plugins.open({ learners }), engine);
afterAll(() => threads.close());

function trialOf(method, signal = new AbortController().signal) {
  const settings = { ...SMALL.family, active: 2, method };
  return threads.run({ settings, seed: 1, success: "positive", maxSamples: 2000, samples: [2000] }, signal);
}

test.skipIf(noNumPy)("the example in NumPy finds the positive edges", async () => {
  expect(await trialOf("numpy")).toMatchObject({ need: 2000 });
});

test.each([
  ["narrow", "narrow: its net has 8 observed nodes, and the samples have 128"],
  ["text", "text.mjs: its result must be a net"],
  ["none", "none.mjs: its default export must be a function"],
  ["absent", "absent: cannot start no-such-program (ENOENT)"],
  ["crashes", "exited with 3: widths 24,128"],
  ["idle", "idle: it wrote no file at {model}"],
  ["garbles", "garbles: {model}: "],
])("the trial of a learner that is %s fails with the cause", async (method, cause) => {
  expect(await trialOf(method)).toEqual({ error: expect.stringContaining(cause) });
});

test("an abort ends a command, and removes its files", async () => {
  const stop = new AbortController();
  const trial = trialOf("hangs", stop.signal);
  await until(() => existsSync(path("hung")) && read("hung").length > 0);
  const [, pid, samples] = /^(\d+) (.*)/.exec(read("hung").toString());
  expect(existsSync(samples)).toBe(true);
  stop.abort();
  await expect(trial).rejects.toThrow("aborted");
  expect(() => process.kill(Number(pid), 0)).toThrow("ESRCH");
  expect(existsSync(dirname(samples))).toBe(false);
});

test.skipIf(process.platform === "win32")("a command ends with a sweep that is killed", async () => {
  // It holds a connection open, which closes when it dies, whether or not anyone reaps it.
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  write("calls.cjs", `require("net").connect(${server.address().port}, "127.0.0.1").write(process.argv[2]);`);
  write("killed.json", JSON.stringify({ ...SMALL, vary: { active: [2], method: ["calls"] }, trials: 1 }));
  const command = [process.execPath, "calls.cjs", "{samples}", "{model}"].join("\t");
  const { child } = start(`profile killed.json -o killed --threads 1 --command calls=${command}`);
  const [socket] = await once(server, "connection");
  const [samples] = await once(socket, "data");
  child.kill("SIGKILL");
  await once(socket, "close");
  server.close();
  await until(() => !existsSync(dirname(String(samples))));
  expect(socket.destroyed).toBe(true);
});

test("a sweep of one's own learner and nets runs only what failed, is new or has changed", async () => {
  // The learner knows the net, and gives it from 100 samples on.
  write(
    "nets.mjs",
    `import { generate } from ${COFIRE};
    export default ({ settings: { active }, seed, engine }) =>
      generate({ widths: [8, 64], degree: 8, wiring: "regular", active, seed, engine });`,
  );
  write(
    "oracle.mjs",
    `import { appendFileSync, existsSync } from "node:fs";
    import make from "./nets.mjs";
    export default ({ rows }, context) => {
      const { settings, seed } = context;
      if (seed % 2 === 1 && existsSync(${JSON.stringify(path("full"))})) throw new Error("the disk is full");
      appendFileSync(${JSON.stringify(path("calls"))}, [settings.active, seed % 10, rows].join("/") + " ");
      return make({ ...context, seed: rows >= 100 ? seed : 0 });
    };`,
  );
  const warnings = [];
  const options = {
    output: path("grown"),
    learners: { oracle: path("oracle.mjs") },
    nets: { mine: path("nets.mjs") },
    engine,
    onWarning: (text) => warnings.push(text),
  };
  async function sweep(active, samples) {
    write("calls", "");
    const family = { method: "oracle", nets: "mine" };
    const { points } = await profile({ family, vary: { active }, samples, trials: 2 }, options);
    return { points, calls: read("calls").toString().trim().split(" ") };
  }

  write("full", "");
  expect(await sweep([2], [100])).toMatchObject({
    calls: ["2/0/100"],
    points: [
      {
        settings: { widths: [8, 64], degree: 8 },
        failures: ["oracle.mjs: the disk is full"],
        paperBound: null,
      },
    ],
  });
  rmSync(path("full"));
  expect(await sweep([8, 2], [50, 100])).toMatchObject({
    calls: ["2/0/50", "2/1/50", "2/1/100"],
    points: [
      { trials: 2, succeeded: 0, hopeless: 2 },
      { succeeded: 2, failures: [], need50: { value: 100 } },
    ],
  });
  expect(warnings).toEqual([
    expect.stringContaining("at active 8 can't be learned: every top unit is always on"),
  ]);
  expect(read("grown/index.html").toString()).toContain("never: no unit can show");

  write("oracle.mjs", `${read("oracle.mjs")} // improved`);
  expect((await sweep([2], [100])).calls).toEqual(["2/0/100", "2/1/100"]);
  expect([existsSync(path("grown/need-active.svg")), existsSync(path("grown/need-method.svg"))]).toEqual([
    false,
    true,
  ]);
});

test("the command takes a folder's nets in turn, and a module's prints stay out of its JSON", async () => {
  mkdirSync(path("models"));
  for (const [name, units] of [
    ["a", 8],
    ["b", 12],
  ]) {
    await saveNet(await generate({ widths: [units, 64], degree: 8, active: 2 }), path(`models/${name}.npz`));
  }
  write(
    "first.mjs",
    `import { loadNet } from ${COFIRE};
    export default () => (console.log("working"), loadNet("models/a.npz"));`,
  );
  write("own.json", JSON.stringify({ family: { nets: "zoo", method: "first" }, samples: [10], trials: 3 }));
  const { stdout } = await run(
    "profile own.json -o zoo --nets zoo=models --learner first=first.mjs --json --threads 1",
  );
  expect(JSON.parse(stdout).points[0].settings.widths).toEqual([8, 64]);
  expect(parse(read("zoo/trials.csv"), { columns: true }).map(({ success }) => success)).toEqual([
    "1",
    "0",
    "1",
  ]);

  const varied = { family: { nets: "zoo" }, vary: { active: [2, 3] } };
  await expect(profile(varied, { output: path("no"), nets: { zoo: path("models") } })).rejects.toThrow(
    "vary.active can't change the nets of a folder",
  );
});

test("a command is split at spaces outside quotes", () => {
  const { learners } = pluginsOf({ command: [["mine", `run "my file.py" --x='a b' $HOME C:\\bin {model}`]] });
  expect(learners).toEqual({ mine: ["run", "my file.py", "--x=a b", "$HOME", "C:\\bin", "{model}"] });
});

test.each([
  [{ learners: { paper: path("text.mjs") } }, '"paper": expected a name'],
  [{ learners: { mine: "gone.js" } }, "gone.js: "],
  [{ learners: { mine: "examples/learners/overlaps.py" } }, "is not a JavaScript module"],
  [{ learners: { mine: ["python3", "mine.py"] } }, "must say where {samples} and {model} go"],
  [{ learners: ["mine.js"] }, "learners must be an object"],
  [{ nets: { mine: "examples" } }, "examples: holds no model file"],
])("wrong plugins are refused before any work (%#)", async (options, message) => {
  await expect(profile(SMALL, { output: path("no"), ...options })).rejects.toThrow(message);
  expect(existsSync(path("no"))).toBe(false);
});
