import type { Job, Worker } from "bullmq";
import type { Server } from "./server.js";

/** Jobs run on other threads, so this one renews its claims on time, and a short lapse means a dead worker. */
const CLAIMS = { lockDuration: 6000, stalledInterval: 2000 };
/** A job that has lost this many workers is likely what kills them. */
const MAX_LOST_WORKERS = 5;

export interface Capacity {
  readonly threads: number;
  /** The jobs that it holds at once. */
  readonly concurrency: number;
}

/** Takes jobs from a queue. A job that `run` rejects goes back there. */
export function serveQueue<Data, Result>(
  { bullmq, connection }: Server,
  queue: string,
  { threads, concurrency }: Capacity,
  run: (data: Data) => Promise<Result>,
): Worker<Data, Result> {
  const take = async (job: Job<Data, Result>, token?: string): Promise<Result> => {
    // The server evicted the job and kept its number. Whoever added it sees this end, and adds it again.
    if (!job.name) throw new bullmq.UnrecoverableError("the job is gone");
    try {
      return await run(job.data);
    } catch {
      await job.moveToWait(token);
      throw new bullmq.WaitingError();
    }
  };
  return new bullmq.Worker(queue, take, {
    connection,
    concurrency,
    name: String(threads),
    maxStalledCount: MAX_LOST_WORKERS,
    ...CLAIMS,
  });
}
