/* Words and signs for 1 and 0. */

import type { Reading } from "./reading.js";

const ONES =
  "x × * ● • ✓ ✔ ✔️ ☑ ✅ √ y yes t true on allow allowed grant granted active enabled approved present checked j ja oui wahr vrai";
const ZEROS =
  "✗ ✘ ❌ ☐ n no f false off deny denied revoked inactive disabled expired rejected absent unchecked nein non falsch faux";
const MARKS: ReadonlyMap<string, number> = new Map(
  [ZEROS, ONES].flatMap((marks, value) => marks.split(" ").map((mark) => [mark, value] as const)),
);

export const MARKS_HINT = "if words stand for 1 and 0, name them all, as in --marks pass=1,fail=0";

/** @param marks those that the user named, if any */
export function markIn(cell: string, marks: Reading["marks"] = MARKS): number | undefined {
  return marks.get(cell.toLowerCase());
}
