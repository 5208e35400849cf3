/* A user's own learners and nets. A sweep or a job only names them: what runs is set by whoever starts cofire. */

import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { badInput } from "../../errors.js";
import { fileError } from "../../io/bytes.js";
import { badOption } from "../../options.js";
import { NAME, type Recipe } from "../sweep.js";

export interface PluginOptions {
  /** For the `method` setting, by name: the path of a module, or the words of a command. */
  learners?: Readonly<Record<string, string | readonly string[]>>;
  /** For the `nets` setting, by name: the path of a module, or of a folder of model files. */
  nets?: Readonly<Record<string, string>>;
}

export type LearnerSource = { readonly module: string } | { readonly command: readonly string[] };
export type NetSource = { readonly module: string } | { readonly files: readonly string[] };

/** What one trial runs besides cofire. */
export interface Sources {
  readonly method?: LearnerSource;
  readonly nets?: NetSource;
}

/** The names and digests of a trial's sources. With them, a result of an older version never passes for a new one. */
export interface Versions {
  readonly method?: string;
  readonly nets?: string;
}

/** The settings that can name a plugin, with the names that cofire has itself. */
const BUILT_IN = { method: ["default", "paper", "floor"], nets: ["default"] };
type Role = keyof typeof BUILT_IN;

type Versioned<Source> = Source & { readonly version: string };

export class Plugins {
  constructor(
    private readonly method = new Map<string, Versioned<LearnerSource>>(),
    private readonly nets = new Map<string, Versioned<NetSource>>(),
  ) {}

  /** Checks that the files are there, and runs none of them. */
  static async open({ learners, nets }: PluginOptions): Promise<Plugins> {
    return new Plugins(
      await openEach("learners", learners, BUILT_IN.method, openLearner),
      await openEach("nets", nets, BUILT_IN.nets, openNets),
    );
  }

  /** The values that a setting may have. */
  names(role: Role): string[] {
    return [...BUILT_IN[role], ...this[role].keys()];
  }

  sourcesOf({ method, nets = "default" }: Pick<Recipe, Role>): Sources {
    return { method: this.method.get(method), nets: this.nets.get(nets) };
  }

  /** Whether these are the very plugins that a trial names. */
  has(recipe: Pick<Recipe, Role>, versions: Versions | undefined): boolean {
    const named =
      this.names("method").includes(recipe.method) && this.names("nets").includes(recipe.nets ?? "default");
    return named && isDeepStrictEqual(versions, this.versionsOf(recipe));
  }

  /** The versions of each pair of a learner and nets. */
  pairings(): (Versions | undefined)[] {
    return this.names("method").flatMap((method) =>
      this.names("nets").map((nets) => this.versionsOf({ method, nets })),
    );
  }

  /** Absent where only cofire runs. */
  versionsOf({ method, nets = "default" }: Pick<Recipe, Role>): Versions | undefined {
    const [learner, source] = [this.method.get(method), this.nets.get(nets)];
    if (!learner && !source) return undefined;
    return { ...(learner && { method: learner.version }), ...(source && { nets: source.version }) };
  }
}

async function openEach<Value, Source>(
  option: string,
  values: Readonly<Record<string, Value>> = {},
  taken: readonly string[],
  open: (value: Value) => Promise<Versioned<Source>>,
): Promise<Map<string, Versioned<Source>>> {
  if (values?.constructor !== Object) throw badOption(option, "an object with an entry per name", values);
  const sources = new Map<string, Versioned<Source>>();
  for (const [name, value] of Object.entries(values)) {
    if (!NAME.pattern.test(name) || taken.includes(name)) {
      throw badInput(`"${name}"`, `expected ${NAME.rule}, other than ${taken.join(", ")}`);
    }
    const source = await open(value);
    sources.set(name, { ...source, version: `${name}@${source.version}` });
  }
  return sources;
}

async function openLearner(learner: string | readonly string[]): Promise<Versioned<LearnerSource>> {
  if (typeof learner === "string") return openModule(learner);
  if (!Array.isArray(learner) || !learner.every((word) => typeof word === "string")) {
    throw badOption("learners", "paths of modules, or commands as lists of words", learner);
  }
  const text = learner.join(" ");
  if (!/\{samples(\.npz|\.csv)?\}/.test(text) || !text.includes("{model}")) {
    throw badInput(`the command "${text}"`, "must say where {samples} and {model} go");
  }
  return { command: [...learner], version: await digest(learner) };
}

async function openNets(path: string): Promise<Versioned<NetSource>> {
  if (typeof path !== "string") throw badOption("nets", "paths of modules or of folders", path);
  if (!(await stat(path).catch(() => undefined))?.isDirectory()) return openModule(path);
  const names = await readdir(path).catch((error) => Promise.reject(fileError(path, error)));
  const files = names
    .filter((name) => /^[^.].*\.npz$/i.test(name))
    .sort()
    .map((name) => join(path, name));
  if (files.length === 0) throw badInput(path, "holds no model file that ends in .npz");
  return { files, version: await digest(files) };
}

async function openModule(path: string): Promise<Versioned<{ module: string }>> {
  await stat(path).catch((error) => Promise.reject(fileError(path, error)));
  if (!/\.[cm]?[jt]s$/.test(path)) {
    throw badInput(
      path,
      "is not a JavaScript module; give another program as a command, and models in a folder",
    );
  }
  return { module: resolve(path), version: await digest([path]) };
}

/** A word that names a file stands for its content, so that two machines agree wherever they keep it. */
async function digest(words: readonly string[]): Promise<string> {
  const hash = createHash("sha256");
  for (const word of words) {
    const isFile = (await stat(word).catch(() => undefined))?.isFile();
    try {
      for await (const chunk of isFile ? createReadStream(word) : [word]) hash.update(chunk);
    } catch (error) {
      throw fileError(word, error);
    }
    hash.update("\0");
  }
  return hash.digest("hex").slice(0, 16);
}
