// A path built for it has a megabyte of readings, which takes a worker some ten milliseconds that
// core requests wait through. So beyond a small part that every request has free, readings are paid
// from a budget. While it is spent, such paths are judged by their stem.

/** In bytes of readings. A short reading still has to be matched against every route. */
const MIN_COST = 128;
const FREE_FOR_EACH_REQUEST = 4096;
const REFILL_EACH_TICK = 128 * 1024;
const CAPACITY = 2 * 1024 * 1024;

export class WorkBudget {
  private left: i32 = CAPACITY;
  private free: i32 = 0;

  refill(): void {
    this.left = min(CAPACITY, this.left + REFILL_EACH_TICK);
  }

  startRequest(): void {
    this.free = FREE_FOR_EACH_REQUEST;
  }

  trySpend(reading: string): bool {
    const cost = max(MIN_COST, reading.length);
    if (cost <= this.free) this.free -= cost;
    else if (cost <= this.left) this.left -= cost;
    else return false;
    return true;
  }
}
