/* The caller's thread, which all calls share with the program around them, whatever their engines. */

/** All calls together hold the event loop for this long, and a step more, before it gets a turn. */
const SLICE_MILLISECONDS = 4;

const line: (() => void)[] = [];
/** When calls began to hold the loop. Absent if none has since its last turn. */
let sliceStart: number | undefined;
let holder: symbol | undefined;
let serving = false;

/**
 * Resolves when `call` may take a step. Calls go one at a time, in order: were all let through while the slice
 * lasts, each would then take its step however long the others' had been.
 */
export function takeThread(call: symbol): Promise<void> | undefined {
  if (call === holder && sliceLasts()) return undefined;
  return new Promise((resolve) => {
    line.push(() => {
      holder = call;
      resolve();
    });
    serveSoon();
  });
}

/** How many steps wait for the thread. */
export function waitingForThread(): number {
  return line.length;
}

function sliceLasts(): boolean {
  const now = performance.now();
  if (sliceStart === undefined) {
    sliceStart = now;
    setImmediate(() => {
      sliceStart = undefined;
      serveSoon();
    });
  }
  return now - sliceStart < SLICE_MILLISECONDS;
}

/** A tick that a microtask asks for comes once no microtask is left, so once the holder waits for something. */
function serveSoon(): void {
  if (serving || line.length === 0) return;
  serving = true;
  queueMicrotask(() =>
    process.nextTick(() => {
      serving = false;
      if (!sliceLasts()) return;
      line.shift()?.();
      serveSoon();
    }),
  );
}
