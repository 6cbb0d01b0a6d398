/** Runs tasks one at a time, in the order in which they were added. */
export class SerialQueue {
  #last: Promise<unknown> = Promise.resolve();

  /** A task that fails rejects for its caller, and does not stop the tasks after it. */
  add<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.#last.then(task);
    this.#last = result.catch(() => {});
    return result;
  }

  /** Resolves once the tasks that have been added so far have ended. */
  async settled(): Promise<void> {
    await this.#last;
  }
}
