// Encrypts whole files, because DuckDB cannot encrypt Parquet without a downloaded extension. A
// file holds "SGLAKE01", a 16-byte salt, the AES-256-GCM ciphertext, and its 16-byte tag.
import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { open, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { SurgegateError } from "../../contracts/errors.ts";

const MAGIC = Buffer.from("SGLAKE01");
const SALT_BYTES = 16;
const TAG_BYTES = 16;
const HEAD_BYTES = MAGIC.length + SALT_BYTES;
const IN_BLOCKS = { highWaterMark: 1 << 20 };

export interface FileKey {
  secret: string;
  /** The object's name goes into its key, so that a file copied over another fails to decrypt. */
  name: string;
}

function keyAndNonce({ secret, name }: FileKey, salt: Buffer): [Buffer, Buffer] {
  const bytes = Buffer.from(hkdfSync("sha256", secret, salt, name, 44));
  return [bytes.subarray(0, 32), bytes.subarray(32)];
}

export async function encryptFile(plain: string, encrypted: string, key: FileKey): Promise<void> {
  const salt = randomBytes(SALT_BYTES);
  const cipher = createCipheriv("aes-256-gcm", ...keyAndNonce(key, salt));
  async function* blocks(): AsyncGenerator<Buffer> {
    yield Buffer.concat([MAGIC, salt]);
    for await (const block of createReadStream(plain, IN_BLOCKS)) {
      yield cipher.update(block as Buffer);
    }
    yield Buffer.concat([cipher.final(), cipher.getAuthTag()]);
  }
  await pipeline(blocks, createWriteStream(encrypted, { mode: 0o600, flush: true }));
}

/** Returns false, and leaves no output, if the key is wrong or the file is damaged. */
async function decryptFile(encrypted: string, plain: string, key: FileKey): Promise<boolean> {
  await using handle = await open(encrypted);
  const tagAt = (await handle.stat()).size - TAG_BYTES;
  if (tagAt <= HEAD_BYTES) return false;

  const { buffer: salt } = await handle.read(Buffer.alloc(SALT_BYTES), { position: MAGIC.length });
  const { buffer: tag } = await handle.read(Buffer.alloc(TAG_BYTES), { position: tagAt });
  const decipher = createDecipheriv("aes-256-gcm", ...keyAndNonce(key, salt)).setAuthTag(tag);
  try {
    const body = createReadStream(encrypted, { ...IN_BLOCKS, start: HEAD_BYTES, end: tagAt - 1 });
    await pipeline(body, decipher, createWriteStream(plain, { mode: 0o600 }));
    return true;
  } catch (error) {
    await rm(plain, { force: true });
    if ((error as NodeJS.ErrnoException).syscall !== undefined) throw error;
    return false;
  }
}

/** Tries each secret in turn. If none fits, the error calls the file `shownAs`. */
export async function decryptWithAnyKey(
  encrypted: string,
  plain: string,
  { secrets, name, shownAs }: { secrets: readonly string[]; name: string; shownAs: string },
): Promise<void> {
  for (const secret of secrets) {
    if (await decryptFile(encrypted, plain, { secret, name })) return;
  }
  throw new SurgegateError(
    "lake_unreadable",
    `${shownAs} cannot be decrypted: SURGEGATE_LAKE_KEY is not the key that wrote it, or it is damaged`,
  );
}

export async function isEncryptedFile(file: string): Promise<boolean> {
  await using handle = await open(file);
  const { buffer: start } = await handle.read(Buffer.alloc(MAGIC.length), { position: 0 });
  return start.equals(MAGIC);
}
