// Stores the lake in S3. The server encrypts each object if it can, and otherwise we do.
import { randomUUID } from "node:crypto";
import { rename, rm } from "node:fs/promises";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import type { Secrets } from "../../service/secrets.ts";
import { decryptWithAnyKey, encryptFile, isEncryptedFile } from "./encrypted-file.ts";
import type { Lake } from "./lake.ts";
import { type Encryption, S3Bucket, type S3Settings, statusOf } from "./s3-bucket.ts";

const FORBIDDEN = 403;
/** The statuses with which servers refuse an encryption header. */
const UNSUPPORTED = new Set([400, 501]);
// Without s3:ListBucket, S3 answers 403 instead of 404 for an object that does not exist.
const PERMISSIONS =
  "it needs s3:GetObject, s3:PutObject and s3:ListBucket, and if the bucket or kmsKeyId names a " +
  "KMS key, kms:GenerateDataKey and kms:Decrypt on that key";

export class S3Lake implements Lake {
  readonly location: string;
  readonly #settings: S3Settings;
  readonly #secrets: Secrets;
  readonly #bucket: S3Bucket;
  #serverEncrypts: boolean | undefined;

  constructor(settings: S3Settings, secrets: Secrets) {
    this.#settings = settings;
    this.#secrets = secrets;
    this.#bucket = new S3Bucket(settings);
    this.location = this.#bucket.url;
    // AWS always encrypts. Any other server is tested before the first write.
    if (settings.endpoint === undefined) this.#serverEncrypts = true;
  }

  #failure(doing: string, name: string, cause: unknown): SurgegateError {
    if (cause instanceof SurgegateError) return cause;
    const hint = statusOf(cause) === FORBIDDEN ? `; ${PERMISSIONS}` : "";
    const message = `cannot ${doing} ${this.location}/${name}: ${messageOf(cause)}${hint}`;
    return new SurgegateError("lake_unreachable", message, { cause });
  }

  #lakeKeys(why: string): [string, ...string[]] {
    try {
      return this.#secrets.keys("SURGEGATE_LAKE_KEY");
    } catch (cause) {
      throw new SurgegateError("bad_secret", `${why}: ${messageOf(cause)}`, { cause });
    }
  }

  #serverSideEncryption(): Encryption {
    const { kmsKeyId, endpoint } = this.#settings;
    if (kmsKeyId !== undefined) return { ServerSideEncryption: "aws:kms", SSEKMSKeyId: kmsKeyId };
    // On AWS, naming a kind would override the bucket's own KMS key.
    return endpoint === undefined ? {} : { ServerSideEncryption: "AES256" };
  }

  /** Tests with an object that holds no data, so that no payment is ever stored in the clear. */
  async #testServer(): Promise<boolean> {
    const hasKmsKey = this.#settings.kmsKeyId !== undefined;
    try {
      if (await this.#bucket.testEncryption(this.#serverSideEncryption())) return true;
    } catch (error) {
      if (hasKmsKey || !UNSUPPORTED.has(statusOf(error) ?? 0)) throw error;
    }
    if (hasKmsKey) {
      throw new Error("the server ignores kmsKeyId; remove it to use SURGEGATE_LAKE_KEY");
    }
    return false;
  }

  async #putForServerToEncrypt(name: string, file: string): Promise<boolean> {
    const stored = await this.#bucket.create(name, file, this.#serverSideEncryption());
    if (stored === undefined) return false;
    if (stored.isEncrypted) return true;
    await this.#bucket.delete(name).catch((cause: unknown) => {
      throw new Error(
        "the server did not encrypt it, and it IS STILL THERE. Delete it by hand, and allow " +
          `s3:DeleteObject (${messageOf(cause)})`,
        { cause },
      );
    });
    throw new Error("the server did not encrypt it, so it was deleted again");
  }

  async put(name: string, file: string): Promise<boolean> {
    const scratchFile = `${file}.${randomUUID()}.tmp`;
    try {
      this.#serverEncrypts ??= await this.#testServer();
      if (this.#serverEncrypts) return await this.#putForServerToEncrypt(name, file);
      const [secret] = this.#lakeKeys(`the server of ${this.location} does not encrypt objects`);
      await encryptFile(file, scratchFile, { secret, name });
      return (await this.#bucket.create(name, scratchFile, {})) !== undefined;
    } catch (error) {
      throw this.#failure("write", name, error);
    } finally {
      await rm(scratchFile, { force: true });
    }
  }

  /** Each object shows who encrypted it, so one lake can hold both kinds. */
  async get(name: string, file: string): Promise<boolean> {
    const download = `${file}.${randomUUID()}.tmp`;
    try {
      if (!(await this.#bucket.download(name, download))) return false;
      if (await isEncryptedFile(download)) {
        const shownAs = `${this.location}/${name}`;
        const secrets = this.#lakeKeys(`${shownAs} is encrypted with the lake key`);
        await decryptWithAnyKey(download, file, { secrets, name, shownAs });
      } else {
        await rename(download, file);
      }
      return true;
    } catch (error) {
      throw this.#failure("read", name, error);
    } finally {
      await rm(download, { force: true });
    }
  }

  [Symbol.dispose](): void {
    this.#bucket.close();
  }
}
