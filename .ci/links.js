// Fails if a page of the installed manual links to a file, or names an example, that the package lacks.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const root = process.argv[2];
const LINK = /\]\((?![a-z]+:|#)([^)#]+)/g;
const EXAMPLE = /\bexamples\/[\w/.-]*\w/g;

const pages = ["README.md", ...readdirSync(join(root, "docs")).map((name) => join("docs", name))];
for (const page of pages.filter((name) => name.endsWith(".md"))) {
  const text = readFileSync(join(root, page), "utf8");
  const linked = Array.from(text.matchAll(LINK), ([, target]) => join(dirname(page), target));
  for (const file of [...linked, ...(text.match(EXAMPLE) ?? [])]) {
    if (existsSync(join(root, file))) continue;
    console.error(`${page} refers to ${file}, which is not in the package`);
    process.exitCode = 1;
  }
}
