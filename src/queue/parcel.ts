/* Large values pass through the server as parcels, since a job's own data is JSON and is copied with each step. */

import { randomUUID } from "node:crypto";
import { pack, unpack } from "../io/pack.js";
import { QUEUES } from "./server.js";

/** What parcels need of a connection. The package's public types lead here, and must compile without `ioredis`. */
export interface Shelf {
  setex(key: string, seconds: number, piece: Uint8Array | string | number): Promise<unknown>;
  getBuffer(key: string): Promise<Uint8Array | null>;
  unlink(keys: string[]): Promise<unknown>;
}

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

export async function send(connection: Shelf, value: unknown): Promise<Parcel> {
  const id = randomUUID();
  let pieces = 0;
  for (const piece of joined(pack(value))) await connection.setex(keyOf(id, pieces++), KEEP_SECONDS, piece);
  return { id, pieces };
}

export function receive(connection: Shelf, parcel: Parcel): Promise<unknown> {
  async function* pieces(): AsyncGenerator<Uint8Array> {
    for (const key of keysOf(parcel)) {
      const piece = await connection.getBuffer(key);
      if (piece === null) throw new Missing(parcel.id);
      yield piece;
    }
  }
  return unpack(pieces());
}

export async function discard(connection: Shelf, parcel: Parcel): Promise<void> {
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
