// A lake in a folder. DuckDB cannot encrypt Parquet without a downloaded extension, so whole files
// are: "SGLAKE01", a 16-byte salt, the AES-256-GCM ciphertext, and its 16-byte tag.
import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { createReadStream, createWriteStream, existsSync } from "node:fs";
import { link, mkdir, open, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { SurgegateError } from "../../contracts/errors.ts";
import { flushToDisk } from "../durable.ts";
import type { Lake } from "./store.ts";

const MAGIC = Buffer.from("SGLAKE01");
const SALT_BYTES = 16;
const TAG_BYTES = 16;
const HEAD_BYTES = MAGIC.length + SALT_BYTES;
const IN_BLOCKS = { highWaterMark: 1 << 20 };

export class FolderLake implements Lake {
  readonly location: string;
  readonly #secret: string;

  constructor(folder: string, secret: string) {
    this.location = folder;
    this.#secret = secret;
  }

  /** Each file has a key of its own, bound to its name, so that none can stand in for another. */
  #keyAndNonce(name: string, salt: Buffer): [Buffer, Buffer] {
    const bytes = Buffer.from(hkdfSync("sha256", this.#secret, salt, name, 44));
    return [bytes.subarray(0, 32), bytes.subarray(32)];
  }

  #pathOf(name: string): string {
    return join(this.location, `${name}.enc`);
  }

  async put(name: string, file: string): Promise<boolean> {
    const path = this.#pathOf(name);
    const salt = randomBytes(SALT_BYTES);
    const draft = `${path}.${salt.toString("hex")}.tmp`;
    const cipher = createCipheriv("aes-256-gcm", ...this.#keyAndNonce(name, salt));
    async function* sealed(): AsyncGenerator<Buffer> {
      yield Buffer.concat([MAGIC, salt]);
      for await (const block of createReadStream(file, IN_BLOCKS))
        yield cipher.update(block as Buffer);
      yield Buffer.concat([cipher.final(), cipher.getAuthTag()]);
    }

    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    try {
      await pipeline(sealed, createWriteStream(draft, { mode: 0o600, flush: true }));
      // Unlike a rename, a link never replaces a file.
      await link(draft, path);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
      throw error;
    } finally {
      await rm(draft, { force: true });
    }
    await flushToDisk(dirname(path));
    await flushToDisk(dirname(dirname(path)));
    return true;
  }

  async get(name: string, file: string): Promise<boolean> {
    const path = this.#pathOf(name);
    if (!existsSync(path)) return false;
    await using sealed = await open(path);
    const tagAt = (await sealed.stat()).size - TAG_BYTES;
    const damaged = new SurgegateError(
      "lake_unreadable",
      `${path} cannot be decrypted: SURGEGATE_LAKE_KEY is not the key that wrote it, or it is damaged`,
    );
    if (tagAt <= HEAD_BYTES) throw damaged;

    const { buffer: salt } = await sealed.read(
      Buffer.alloc(SALT_BYTES),
      0,
      SALT_BYTES,
      MAGIC.length,
    );
    const { buffer: tag } = await sealed.read(Buffer.alloc(TAG_BYTES), 0, TAG_BYTES, tagAt);
    const decipher = createDecipheriv("aes-256-gcm", ...this.#keyAndNonce(name, salt)).setAuthTag(
      tag,
    );
    try {
      const body = createReadStream(path, { ...IN_BLOCKS, start: HEAD_BYTES, end: tagAt - 1 });
      await pipeline(body, decipher, createWriteStream(file, { mode: 0o600 }));
    } catch (error) {
      await rm(file, { force: true });
      throw (error as NodeJS.ErrnoException).syscall === undefined ? damaged : error;
    }
    return true;
  }

  [Symbol.dispose](): void {}
}
