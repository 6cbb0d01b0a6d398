import { MAX_ATTEMPTS, SharedRecord } from "../host/shared-record";

/** Counts in the VM's own memory, and adds them to the Envoy's running totals on each tick. */
export class Counts {
  private readonly pending: StaticArray<f64>;
  private hasPending: bool = false;
  private readonly shared: SharedRecord;

  constructor(scope: string, name: string, fields: i32) {
    this.pending = new StaticArray<f64>(fields);
    this.shared = new SharedRecord(scope, name, fields);
  }

  add(field: i32, count: f64 = 1): void {
    this.pending[field] += count;
    this.hasPending = true;
  }

  flush(): void {
    const shared = this.shared;
    const pending = this.pending;
    for (let attempt = 0; this.hasPending && attempt < MAX_ATTEMPTS; attempt++) {
      shared.read();
      for (let i = 0; i < pending.length; i++) shared.set(i, shared.get(i) + pending[i]);
      if (!shared.write()) continue;
      pending.fill(0);
      this.hasPending = false;
    }
  }

  /** Loads the running totals, which `one` and `list` then write as JSON. */
  load(): void {
    this.shared.read();
  }

  one(field: i32): string {
    return i64(this.shared.get(field)).toString();
  }

  list(first: i32, end: i32): string {
    const counts: string[] = [];
    for (let field = first; field < end; field++) counts.push(this.one(field));
    return `[${counts.join(",")}]`;
  }

  /** Leaves out the zeros at the end, which keeps a report with many routes small. */
  shortList(first: i32, end: i32): string {
    while (end > first && this.shared.get(end - 1) === 0) end--;
    return this.list(first, end);
  }
}
