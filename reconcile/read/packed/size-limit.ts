// Limits how much one file may unpack to, so that a small file cannot fill the disk.
import { ReadError } from "../read-error.ts";

const MB = 1 << 20;
const MAX_BYTES = 2048 * MB;
/** Real exports shrink to no less than a fiftieth, so a far higher ratio is refused early. */
const MAX_RATIO = 200;
const ALWAYS_ALLOWED_BYTES = 64 * MB;

export class SizeLimit {
  readonly #maxBytes: number;
  #bytes = 0;

  constructor(packedBytes: number) {
    this.#maxBytes = Math.min(MAX_BYTES, Math.max(ALWAYS_ALLOWED_BYTES, packedBytes * MAX_RATIO));
  }

  add(bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes <= this.#maxBytes) return;
    throw new ReadError(
      `it unpacks to more than ${Math.floor(this.#maxBytes / MB)} MB; the limit is ${MAX_RATIO} ` +
        `times its size, from ${ALWAYS_ALLOWED_BYTES / MB} up to ${MAX_BYTES / MB} MB. ` +
        "Split it, or send it as plain text",
    );
  }
}
