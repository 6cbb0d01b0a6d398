/** Calls back after a time, or when a sleeping phone wakes. Returns a function that cancels. */
export function afterOrOnWake(seconds: number, wake: () => void): () => void {
  const listening = new AbortController();
  const { signal } = listening;
  const timer = setTimeout(wake, seconds * 1000);
  addEventListener("online", wake, { signal });
  document.addEventListener("visibilitychange", () => document.hidden || wake(), { signal });
  return () => {
    clearTimeout(timer);
    listening.abort();
  };
}

/** Waits up to `jitter` longer at random, so that visitors do not all retry at the same moment. */
export function sleep(seconds: number, jitter = seconds / 4): Promise<void> {
  return new Promise((resolve) => {
    const cancel = afterOrOnWake(seconds + Math.random() * jitter, () => {
      cancel();
      resolve();
    });
  });
}
