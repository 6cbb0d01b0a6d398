import { setImmediate } from "node:timers/promises";

/** A clock that moves a millisecond at a time, and lets promises settle after each. */
export function virtualClock(startMs) {
  let nowMs = startMs;
  const timers = new Map();
  const clock = {
    nowMs: () => nowMs,
    setTimer(delayMs, fire) {
      const atMs = nowMs + Math.max(1, Math.ceil(delayMs));
      const timer = { fire };
      if (!timers.has(atMs)) timers.set(atMs, []);
      timers.get(atMs).push(timer);
      return () => void (timer.fire = undefined);
    },
    sleep: (delayMs) => new Promise((resolve) => clock.setTimer(delayMs, resolve)),
    async run(durationMs, each = () => {}) {
      for (const endMs = nowMs + durationMs; nowMs < endMs;) {
        nowMs += 1;
        for (const timer of timers.get(nowMs) ?? []) timer.fire?.();
        timers.delete(nowMs);
        each();
        await setImmediate();
      }
    },
  };
  return clock;
}
