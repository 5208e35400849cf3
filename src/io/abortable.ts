/** The items of `stream`. An abort ends even the wait for one that never comes. */
export async function* abortable<Item>(
  stream: AsyncIterable<Item>,
  signal?: AbortSignal,
): AsyncGenerator<Item> {
  const iterator = stream[Symbol.asyncIterator]();
  let interrupt: (reason: unknown) => void = () => {};
  const onAbort = (): void => interrupt(signal?.reason);
  signal?.addEventListener("abort", onAbort);
  try {
    for (;;) {
      signal?.throwIfAborted();
      const { done, value } = await new Promise<IteratorResult<Item>>((resolve, reject) => {
        interrupt = reject;
        Promise.resolve(iterator.next()).then(resolve, reject);
      });
      if (done) return;
      yield value;
    }
  } finally {
    signal?.removeEventListener("abort", onAbort);
    // Not awaited, since a stream that is stuck does not answer.
    Promise.resolve(iterator.return?.()).catch(() => {});
  }
}
