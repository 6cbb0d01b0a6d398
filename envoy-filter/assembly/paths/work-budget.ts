// Bounds the CPU spent on listing readings. A crafted path can have a megabyte of them, which
// blocks a worker, and its core requests, for about 10 ms. So each request gets a little work free,
// and the rest comes from this budget. While the budget is empty, such paths are classified by
// their stem.

/** Costs are in bytes. A short reading costs this much, as it is still matched to every route. */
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
