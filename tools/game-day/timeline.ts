export interface Span {
  name: string;
  fromSecond: number;
  toSecond: number;
}

/** What was done and when, in seconds since the crowd began to arrive. */
export class Timeline {
  readonly spans: Span[] = [];
  readonly #startMs = performance.now();
  readonly #say: (line: string) => void;

  constructor(say: (line: string) => void) {
    this.#say = say;
  }

  async record<Result>(name: string, act: () => Promise<Result>): Promise<Result> {
    const fromSecond = this.#second();
    this.#say(`${String(fromSecond).padStart(4)} s  ${name}`);
    const result = await act();
    this.spans.push({ name, fromSecond, toSecond: this.#second() });
    return result;
  }

  #second(): number {
    return Math.round((performance.now() - this.#startMs) / 1000);
  }
}
