import { isIP } from "node:net";
import { CofireError } from "../errors.js";

const DEFAULT_PORT = "6379";

export interface Address {
  /** The URL as the client reads it. It may hold a password, so no message shows it. */
  readonly url: string;
  /** The host and the port, for messages. */
  readonly name: string;
  readonly tls?: { readonly servername?: string };
}

export function parseAddress(text: string): Address {
  // A % that starts no escape can only stand for itself.
  const escaped = String(text).replace(/%(?![\da-f]{2})/gi, "%25");
  const url = URL.canParse(escaped) ? new URL(escaped) : undefined;
  if (url === undefined || !isUsable(url)) {
    throw new CofireError(
      "BAD_OPTION",
      "redis must be a URL such as redis://:password@host:6379, with any / ? # or % in the password percent-encoded",
    );
  }
  const { href, hostname, port, protocol } = url;
  // A server that hosts many names needs to hear which one is meant. An IP address is no such name.
  const tls = isIP(hostname.replace(/^\[|\]$/g, "")) ? {} : { servername: hostname };
  return { url: href, name: `${hostname}:${port || DEFAULT_PORT}`, ...(protocol === "rediss:" && { tls }) };
}

/** Text that may quote a URL, such as an error about a command line, with any credentials in it masked. */
export function withoutPasswords(text: string): string {
  // A password that was never encoded may hold any character, so the last @ ends it. The help's example stays.
  return text
    .replace(/:\/\/(?!:password@host:6379\b).*@/s, "://***@")
    .replace(/([?&]password=)[^&\s']*/gi, "$1***");
}

function isUsable({ protocol, username, password, hostname, pathname, search, hash }: URL): boolean {
  try {
    decodeURIComponent(`${username}:${password}`);
  } catch {
    return false;
  }
  // An unescaped / ? or # in a password would put a part of it where the host belongs.
  const whole = /^(\/\d*)?$/.test(pathname) && !`${search}${hash}`.includes("@");
  return hostname !== "" && /^rediss?:$/.test(protocol) && whole;
}
