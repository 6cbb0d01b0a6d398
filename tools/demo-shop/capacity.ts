// The shop's one scarce resource, modelled on a container's CPU quota: work runs at full speed
// until the quota is used up, then waits in a queue, and fails if the wait is too long.
// It burns no real CPU, so a laptop can host the shop beside the load generator.

/** This much work runs without waiting, so that ordinary bursts of requests are not slowed. */
const BURST_UNITS = 25;
const TIMEOUT_MS = 1000;
const CPU_WINDOW_MS = 3000;

export interface Scheduling {
  /** False when the request times out in the queue. */
  served: boolean;
  waitMs: number;
}

export class Capacity {
  #unitsPerSecond: number;
  /** When all the work taken so far will be done. */
  #busyUntilMs = 0;
  #busyMs = 0;
  readonly #readings: { atMs: number; busyMs: number }[] = [];

  constructor(unitsPerSecond: number) {
    this.#unitsPerSecond = unitsPerSecond;
  }

  resize(unitsPerSecond: number): void {
    this.#unitsPerSecond = unitsPerSecond;
  }

  take(units: number, nowMs: number): Scheduling {
    const msPerUnit = 1000 / this.#unitsPerSecond;
    const startMs = Math.max(this.#busyUntilMs, nowMs);
    const waitMs = Math.max(0, startMs - nowMs - BURST_UNITS * msPerUnit);
    if (waitMs > TIMEOUT_MS) return { served: false, waitMs: TIMEOUT_MS };
    this.#busyUntilMs = startMs + units * msPerUnit;
    this.#busyMs += units * msPerUnit;
    return { served: true, waitMs };
  }

  /** The time spent working so far. */
  busySeconds(nowMs: number): number {
    return (this.#busyMs - Math.max(0, this.#busyUntilMs - nowMs)) / 1000;
  }

  /** The share of the last few seconds spent working. Each call adds a reading, so call it often. */
  utilisation(nowMs: number): number {
    const reading = { atMs: nowMs, busyMs: this.busySeconds(nowMs) * 1000 };
    this.#readings.push(reading);
    while ((this.#readings[1]?.atMs ?? nowMs) <= nowMs - CPU_WINDOW_MS) this.#readings.shift();
    const [oldest = reading] = this.#readings;
    return nowMs > oldest.atMs ? (reading.busyMs - oldest.busyMs) / (nowMs - oldest.atMs) : 0;
  }
}
