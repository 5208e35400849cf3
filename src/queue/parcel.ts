/* Large values pass through the server as parcels, since a job's own data is JSON and is copied with each step. */

import { randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import { pack, unpack } from "../io/pack.js";
import { QUEUES } from "./server.js";

/** Names a value on the server. */
export interface Parcel {
  readonly id: string;
  readonly pieces: number;
}

/** What a killed process leaves behind is gone after this long. A parcel that is still needed is sent again. */
export const KEEP_SECONDS = 3600;
/** The server has one thread, and serves no one else while it copies a piece. */
const PIECE_BYTES = 2 ** 21;

/** A piece of a parcel has expired, or was flushed or evicted. */
export class Missing extends Error {
  constructor(readonly id: string) {
    super(`the parcel ${id} is gone`);
  }
}

export async function send(connection: Redis, value: unknown): Promise<Parcel> {
  const id = randomUUID();
  let pieces = 0;
  for (const piece of joined(pack(value)))
    await connection.set(keyOf(id, pieces++), piece, "EX", KEEP_SECONDS);
  return { id, pieces };
}

export function receive(connection: Redis, parcel: Parcel): Promise<unknown> {
  async function* pieces(): AsyncGenerator<Uint8Array> {
    for (const key of keysOf(parcel)) {
      const piece = await connection.getBuffer(key);
      if (piece === null) throw new Missing(parcel.id);
      yield piece;
    }
  }
  return unpack(pieces());
}

export async function discard(connection: Redis, parcel: Parcel): Promise<void> {
  await connection.unlink(keysOf(parcel));
}

function keyOf(id: string, piece: number): string {
  return `${QUEUES.shares}:${id}:${piece}`;
}

function keysOf({ id, pieces }: Parcel): string[] {
  return Array.from({ length: pieces }, (_, piece) => keyOf(id, piece));
}

function* joined(chunks: readonly Uint8Array[]): Generator<Buffer> {
  for (let start = 0, end = 0; start < chunks.length; start = end) {
    for (let bytes = 0; end < chunks.length && bytes < PIECE_BYTES; ) bytes += chunks[end++].length;
    yield Buffer.concat(chunks.slice(start, end));
  }
}
