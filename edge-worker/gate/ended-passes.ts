import { RecentMap } from "../recent-map.ts";
import type { Lifetime } from "../relay/batcher.ts";
import type { RoomLink } from "../relay/room-link.ts";
import type { Admission } from "../room/messages.ts";

const PASSES_KEPT = 10_000;
const RECHECK_MS = 5000;
const TRIES_TO_END = 4;

/**
 * What this isolate knows of passes that the backend has ended. A pass holder never waits for the
 * room, so the room is asked in the background, and only while it knows of any ended pass.
 */
export class EndedPasses {
  readonly #link: RoomLink;
  /** When each pass was last checked, or `ended`. */
  readonly #passes = new RecentMap<string, number | "ended">(PASSES_KEPT);
  #refreshedAtMs = -Infinity;

  constructor(link: RoomLink) {
    this.#link = link;
  }

  has(pass: Admission, nowMs: number, lifetime: Lifetime): boolean {
    const checkedAtMs = this.#passes.get(pass.jti) ?? -Infinity;
    if (checkedAtMs === "ended") return true;
    if (this.#link.latest?.hasEndedPasses) {
      if (nowMs - checkedAtMs >= RECHECK_MS) {
        this.#passes.set(pass.jti, nowMs);
        lifetime.waitUntil(this.#check(pass, lifetime));
      }
    } else if (nowMs - this.#refreshedAtMs >= RECHECK_MS) {
      this.#refreshedAtMs = nowMs;
      lifetime.waitUntil(this.#link.snapshot(lifetime));
    }
    return false;
  }

  /** If the room never hears of it, the slot is freed when the pass expires. */
  async end({ jti, iat, exp }: Admission, lifetime: Lifetime): Promise<void> {
    this.#passes.set(jti, "ended");
    for (let tries = 0; tries < TRIES_TO_END; tries++) {
      const answer = await this.#link.ask({ kind: "end", admission: { jti, iat, exp } }, lifetime);
      if (answer !== undefined) return;
    }
  }

  async #check({ jti, iat, exp }: Admission, lifetime: Lifetime): Promise<void> {
    const answer = await this.#link.ask({ kind: "check", admission: { jti, iat, exp } }, lifetime);
    if (answer === "lapsed") this.#passes.set(jti, "ended");
  }
}
