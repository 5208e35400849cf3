// A step of the wasm build: it writes each `@unmanaged` class out as TypeScript, so that a struct is declared once.

import { writeFileSync } from "node:fs";
import { Transform } from "assemblyscript/transform";

const TARGET = new URL("../src/engine/kernels/structs.ts", import.meta.url);
/** In 32-bit words. Only kernels use these fields, which start as 0. */
const WIDE = { i64: 2, u64: 2, f64: 2, v128: 4 };
const NARROW = new Set(["i8", "u8", "i16", "u16", "bool"]);

function kindOf(type) {
  if (type in WIDE) return "wide";
  if (type === "f32") return "float";
  return type === "i32" || type === "u32" ? "int" : "pointer";
}

/** The fields of a class, if it has any and each takes 32 bits or more. */
function fieldsOf({ members = [], decorators }) {
  if (!decorators?.some(({ name }) => name.text === "unmanaged")) return undefined;
  const fields = members
    .filter(({ type }) => type)
    .map(({ name, type }) => [name.text, type.name.identifier.text]);
  return fields.length > 0 && !fields.some(([, type]) => NARROW.has(type)) ? fields : undefined;
}

/** Each field starts at a multiple of its own size. */
function layOut(fields) {
  let end = 0;
  return Object.fromEntries(
    fields.map(([name, type]) => {
      const words = WIDE[type] ?? 1;
      const at = Math.ceil(end / words) * words;
      end = at + words;
      return [name, { at, end, kind: kindOf(type) }];
    }),
  );
}

export default class Structs extends Transform {
  afterParse({ sources }) {
    const structs = {};
    for (const statement of sources.filter(({ isLibrary }) => !isLibrary).flatMap((own) => own.statements)) {
      const fields = fieldsOf(statement);
      if (fields === undefined) continue;
      const { text } = statement.name;
      if (text in structs) throw new Error(`two structs are named ${text}`);
      structs[text] = layOut(fields);
    }
    const source = `export const STRUCTS = ${JSON.stringify(structs, null, 2)} as const;\n`;
    writeFileSync(TARGET, `// Made from assembly/ by the build.\n${source}`);
  }
}
