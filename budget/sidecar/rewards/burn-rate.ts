const WINDOW_MS = 30_000;
const LATEST_DATE_MS = Date.UTC(9999, 0);

interface Sample {
  atMs: number;
  granted: number;
}

/** How fast all sidecars together have spent a budget over the last 30 seconds. */
export class BurnRate {
  readonly #samples: Sample[] = [];

  observe(sample: Sample): void {
    this.#samples.push(sample);
    while ((this.#samples[0]?.atMs ?? Infinity) < sample.atMs - WINDOW_MS) this.#samples.shift();
  }

  perSecond(now: Sample): number {
    const [first = now] = this.#samples;
    const seconds = Math.max(1, (now.atMs - first.atMs) / 1000);
    return Math.max(0, (now.granted - first.granted) / seconds);
  }
}

export function exhaustsAt(remaining: number, perSecond: number, nowMs: number): string | null {
  const atMs = nowMs + (1000 * remaining) / perSecond;
  return atMs >= nowMs && atMs < LATEST_DATE_MS ? new Date(atMs).toISOString() : null;
}
