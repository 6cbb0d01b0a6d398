export interface Clock {
  nowMs(): number;
  /** Returns a function that cancels the timer. */
  setTimer(delayMs: number, fire: () => void): () => void;
}

export const realClock: Clock = {
  nowMs: () => Date.now(),
  setTimer(delayMs, fire) {
    const timer = setTimeout(fire, delayMs);
    return () => clearTimeout(timer);
  },
};

/** The promise's value, or `undefined` if that takes longer than `limitMs`. It must not reject. */
export function withTimeout<Value>(
  limitMs: number,
  promise: Promise<Value>,
  clock = realClock,
): Promise<Value | undefined> {
  return new Promise((resolve) => {
    const cancel = clock.setTimer(limitMs, () => resolve(undefined));
    void promise.then((value) => {
      cancel();
      resolve(value);
    });
  });
}
