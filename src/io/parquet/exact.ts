/* Values as text that keeps every digit and byte, since any column may hold ids. The library would round them. */

import { isUtf8 } from "node:buffer";
import type { SchemaElement } from "hyparquet";

/** @param perMillisecond the ticks in one */
function instant(perMillisecond: bigint): (ticks: bigint) => string {
  return (ticks) => {
    const rest = ((ticks % perMillisecond) + perMillisecond) % perMillisecond;
    const date = new Date(Number((ticks - rest) / perMillisecond)).toJSON();
    const digits = rest === 0n ? "" : String(perMillisecond + rest).slice(1);
    return date === null ? String(ticks) : date.replace("Z", `${digits}Z`);
  };
}

export const EXACT_PARSERS = {
  timestampFromMilliseconds: instant(1n),
  timestampFromMicroseconds: instant(1000n),
  timestampFromNanoseconds: instant(1_000_000n),
};

function isDecimal({ converted_type, logical_type }: SchemaElement): boolean {
  return converted_type === "DECIMAL" || logical_type?.type === "DECIMAL";
}

/** The element with a decimal as the bare integer or bytes that store it. */
export function withoutDecimals(element: SchemaElement): SchemaElement {
  return isDecimal(element) ? { ...element, converted_type: undefined, logical_type: undefined } : element;
}

/** Gives a function that turns this element's decimals and bytes into text. */
export function exactly(element: SchemaElement): (value: unknown) => unknown {
  const { type, logical_type: logical } = element;
  const scale = element.scale ?? (logical?.type === "DECIMAL" ? logical.scale : 0);
  if (isDecimal(element))
    return (value) => (value === null || value === undefined ? value : decimal(value, scale));
  return (value) => {
    if (!(value instanceof Uint8Array)) return value;
    const bytes = Buffer.from(value);
    if (type !== "BYTE_ARRAY") return bytes.toString("hex");
    // Some writers do not mark their strings.
    const text = bytes.toString();
    const isText = isUtf8(bytes) && !/^0x|^\s|\s$|\p{Cc}/u.test(text);
    return isText ? text : `0x${bytes.toString("hex")}`;
  };
}

function decimal(stored: unknown, scale: number): string {
  const value =
    stored instanceof Uint8Array
      ? BigInt.asIntN(8 * stored.length, BigInt(`0x0${Buffer.from(stored).toString("hex")}`))
      : BigInt(stored as number | bigint);
  const digits = String(value < 0n ? -value : value).padStart(scale + 1, "0");
  const point = digits.length - scale;
  const fraction = digits.slice(point).replace(/0+$/, "");
  return `${value < 0n ? "-" : ""}${digits.slice(0, point)}${fraction && `.${fraction}`}`;
}
