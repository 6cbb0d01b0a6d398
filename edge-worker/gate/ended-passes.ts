import { RecentMap } from "../recent-map.ts";
import type { Lifetime } from "../relay/batcher.ts";
import type { RoomLink } from "../relay/room-link.ts";
import type { Admission } from "../room/messages.ts";

const PASSES_KEPT = 10_000;
const RECHECK_MS = 5000;
const TRIES_TO_REPORT = 4;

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
        lifetime.waitUntil(this.#ask("check", pass, lifetime));
      }
    } else if (nowMs - this.#refreshedAtMs >= RECHECK_MS) {
      this.#refreshedAtMs = nowMs;
      lifetime.waitUntil(this.#link.snapshot(lifetime));
    }
    return false;
  }

  /** Whether this isolate already knows that the pass has ended. */
  isKnown({ jti }: Admission): boolean {
    return this.#passes.get(jti) === "ended";
  }

  /** If the room never hears of it, the slot is freed when the pass expires. */
  async end(pass: Admission, lifetime: Lifetime): Promise<void> {
    this.#passes.set(pass.jti, "ended");
    await this.#ask("end", pass, lifetime, TRIES_TO_REPORT);
  }

  /** Has the room keep the pass's slot. Its answer also tells whether the pass has ended. */
  reportRenewal(pass: Admission, lifetime: Lifetime): Promise<void> {
    return this.#ask("renew", pass, lifetime, TRIES_TO_REPORT);
  }

  async #ask(
    kind: "renew" | "end" | "check",
    { jti, iat, exp }: Admission,
    lifetime: Lifetime,
    tries = 1,
  ): Promise<void> {
    for (let tried = 0; tried < tries; tried++) {
      const answer = await this.#link.ask({ kind, admission: { jti, iat, exp } }, lifetime);
      if (answer === "lapsed") this.#passes.set(jti, "ended");
      if (answer !== undefined) return;
    }
  }
}
