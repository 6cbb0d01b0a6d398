export interface Span {
  name: string;
  fromSecond: number;
  toSecond: number;
}

/** Records when each event ran, in seconds since the load began. */
export class Timeline {
  readonly spans: Span[] = [];
  readonly #startMs = performance.now();
  readonly #log: (line: string) => void;

  constructor(log: (line: string) => void) {
    this.#log = log;
  }

  async record<Result>(name: string, act: () => Promise<Result>): Promise<Result> {
    const fromSecond = this.#second();
    this.#log(`${String(fromSecond).padStart(4)} s  ${name}`);
    const result = await act();
    this.spans.push({ name, fromSecond, toSecond: this.#second() });
    return result;
  }

  /** The seconds since the load began. */
  now(): number {
    return (performance.now() - this.#startMs) / 1000;
  }

  #second(): number {
    return Math.round(this.now());
  }
}
