// A step of the wasm build: it writes each `@unmanaged` class out as TypeScript, so that a struct is declared once.

import { writeFileSync } from "node:fs";
import { Transform } from "assemblyscript/transform";

const TARGET = new URL("../src/engine/kernels/structs.ts", import.meta.url);
const OTHER_SIZES = new Set(["i8", "u8", "i16", "u16", "i64", "u64", "f64", "v128", "bool"]);

function kindOf(type) {
  if (type === "f32") return "float";
  return type === "i32" || type === "u32" ? "int" : "pointer";
}

/** The fields of a class, if it has any and each takes 32 bits. */
function fieldsOf({ members = [], decorators }) {
  if (!decorators?.some(({ name }) => name.text === "unmanaged")) return undefined;
  const fields = members
    .filter(({ type }) => type)
    .map(({ name, type }) => [name.text, type.name.identifier.text]);
  return fields.length > 0 && !fields.some(([, type]) => OTHER_SIZES.has(type)) ? fields : undefined;
}

export default class Structs extends Transform {
  afterParse({ sources }) {
    const structs = {};
    for (const statement of sources.filter(({ isLibrary }) => !isLibrary).flatMap((own) => own.statements)) {
      const fields = fieldsOf(statement);
      if (fields === undefined) continue;
      const { text } = statement.name;
      if (text in structs) throw new Error(`two structs are named ${text}`);
      structs[text] = Object.fromEntries(
        fields.map(([name, type], at) => [name, { at, kind: kindOf(type) }]),
      );
    }
    const source = `export const STRUCTS = ${JSON.stringify(structs, null, 2)} as const;\n`;
    writeFileSync(TARGET, `// Made from assembly/ by the build.\n${source}`);
  }
}
