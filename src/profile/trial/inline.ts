import { Pool } from "../../engine/engine.js";
import type { Request } from "../../engine/serve.js";

/** An engine that runs every task on its caller's thread, for a caller that is a worker already. */
export class InlineEngine extends Pool {
  constructor(maxMemory?: number) {
    super({ threads: 1, maxMemory });
  }

  override run(request: Request): Promise<unknown> {
    return super.run(request, true);
  }

  protected override hasRoomFor(): boolean {
    return true;
  }
}
