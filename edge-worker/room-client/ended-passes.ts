import QuickLRU from "quick-lru";
import type { Admission } from "../room/messages.ts";
import type { Background } from "./batcher.ts";
import type { RoomClient } from "./room-client.ts";

const PASSES_KEPT = 10_000;
const RECHECK_MS = 5000;
const TRIES_TO_REPORT = 4;

/**
 * What this isolate knows of passes that the backend has ended, or that have leaked. A pass holder
 * never waits for the room, so the room is asked in the background, and only while it knows of any
 * ended pass.
 */
export class EndedPasses {
  readonly #client: RoomClient;
  /** When each pass was last checked, or `ended`. */
  readonly #passes = new QuickLRU<string, number | "ended">({ maxSize: PASSES_KEPT });
  #refreshedAtMs = -Infinity;

  constructor(client: RoomClient) {
    this.#client = client;
  }

  has(pass: Admission, nowMs: number, background: Background): boolean {
    const checkedAtMs = this.#passes.get(pass.jti) ?? -Infinity;
    if (checkedAtMs === "ended" || this.#client.latest?.leakedPasses?.includes(pass.jti)) {
      return true;
    }
    if (this.#client.latest?.hasEndedPasses) {
      if (nowMs - checkedAtMs >= RECHECK_MS) {
        this.#passes.set(pass.jti, nowMs);
        background.waitUntil(this.#send("check", pass, background));
      }
    } else if (nowMs - this.#refreshedAtMs >= RECHECK_MS) {
      this.#refreshedAtMs = nowMs;
      background.waitUntil(this.#client.snapshot(background));
    }
    return false;
  }

  /** Whether this isolate already knows that the pass has ended. */
  isKnown({ jti }: Admission): boolean {
    return this.#passes.get(jti) === "ended";
  }

  /** Refuses the pass in this isolate from now on, without telling the room. */
  remember({ jti }: Admission): void {
    this.#passes.set(jti, "ended");
  }

  /** Ends a pass. If the room cannot be reached, the slot is freed when the pass expires. */
  async end(pass: Admission, background: Background): Promise<void> {
    this.remember(pass);
    await this.#send("end", pass, background, TRIES_TO_REPORT);
  }

  /** Tells the room to keep the pass's slot. Its answer also says whether the pass has ended. */
  reportRenewal(pass: Admission, background: Background): Promise<void> {
    return this.#send("renew", pass, background, TRIES_TO_REPORT);
  }

  async #send(
    kind: "renew" | "end" | "check",
    { jti, iat, exp }: Admission,
    background: Background,
    tries = 1,
  ): Promise<void> {
    for (let tried = 0; tried < tries; tried++) {
      const answer = await this.#client.send({ kind, admission: { jti, iat, exp } }, background);
      if (answer === "lapsed") this.#passes.set(jti, "ended");
      if (answer !== undefined) return;
    }
  }
}
