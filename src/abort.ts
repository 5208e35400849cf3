import { addAbortListener } from "node:events";

/** Rejects as soon as one of the signals is aborted. */
export async function unlessAborted<Value>(
  call: Promise<Value>,
  ...signals: (AbortSignal | undefined)[]
): Promise<Value> {
  const listeners: Disposable[] = [];
  try {
    return await new Promise<Value>((resolve, reject) => {
      call.then(resolve, reject);
      for (const signal of signals)
        if (signal) listeners.push(addAbortListener(signal, () => reject(signal.reason)));
    });
  } finally {
    for (const listener of listeners) listener[Symbol.dispose]();
  }
}
