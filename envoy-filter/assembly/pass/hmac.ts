import { TextBuilder } from "../text/bytes";
import { BLOCK_BYTES, copyOf, finishHash, sha256, stateAfter } from "./sha256";

function paddedKey(key: string, pad: i32): string {
  const block = new TextBuilder(BLOCK_BYTES);
  for (let i = 0; i < BLOCK_BYTES; i++) block.add(i < key.length ? key.charCodeAt(i) ^ pad : pad);
  return block.finish();
}

/** HMAC-SHA256, as in RFC 2104. The two blocks that depend on the key alone are hashed once. */
export class Hmac {
  private readonly inner: StaticArray<u32>;
  private readonly outer: StaticArray<u32>;

  constructor(secret: string) {
    const key = secret.length > BLOCK_BYTES ? sha256(secret) : secret;
    this.inner = stateAfter(paddedKey(key, 0x36));
    this.outer = stateAfter(paddedKey(key, 0x5c));
  }

  sign(message: string): string {
    const innerDigest = finishHash(copyOf(this.inner), BLOCK_BYTES, message);
    return finishHash(copyOf(this.outer), BLOCK_BYTES, innerDigest);
  }

  /** Takes the same time wherever the signature differs. */
  verifies(message: string, signature: string): bool {
    const expected = this.sign(message);
    let difference = expected.length ^ signature.length;
    for (let i = 0; i < expected.length; i++) {
      difference |= expected.charCodeAt(i) ^ signature.charCodeAt(i);
    }
    return difference === 0;
  }
}
