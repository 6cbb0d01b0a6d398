/** Runs the writes to one file in order, and remembers whether the last one succeeded. */
export class WriteQueue {
  isWritable = true;
  #previous: Promise<unknown> = Promise.resolve();

  /** A failed write rejects for its caller, and does not stop the writes after it. */
  add(write: () => Promise<void>): Promise<void> {
    const written = this.#previous.then(write);
    this.#previous = written.then(
      () => (this.isWritable = true),
      () => (this.isWritable = false),
    );
    return written;
  }
}
