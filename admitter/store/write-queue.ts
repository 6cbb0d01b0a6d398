import { SerialQueue } from "../../service/serial-queue.ts";

/** Runs the writes to one file in order, and remembers whether the last one succeeded. */
export class WriteQueue {
  isWritable = true;
  readonly #writes = new SerialQueue();

  add(write: () => Promise<void>): Promise<void> {
    return this.#writes.add(async () => {
      try {
        await write();
        this.isWritable = true;
      } catch (error) {
        this.isWritable = false;
        throw error;
      }
    });
  }
}
