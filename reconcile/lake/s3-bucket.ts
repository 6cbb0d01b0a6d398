// Writes objects once, and reads them, on AWS or a compatible server. The SDK finds the credentials.
import { createHash, hash, randomUUID } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { open } from "node:fs/promises";
import { posix } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import {
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  type HeadObjectCommandOutput,
  PutObjectCommand,
  type PutObjectCommandInput,
  S3Client,
  type S3ClientConfig,
  S3ServiceException,
} from "@aws-sdk/client-s3";
import type { ReconcileConfig } from "../../contracts/config/reconcile.ts";

export type S3Settings = NonNullable<ReconcileConfig["lake"]["s3"]>;
export type Encryption = Pick<PutObjectCommandInput, "ServerSideEncryption" | "SSEKMSKeyId">;

/** The upload's id is stored with the object, so a retry knows its own when a reply was lost. */
type Upload = Encryption & { ContentMD5?: string; Metadata: { upload: string } };
type Stored = { ServerSideEncryption?: string };

const NOT_FOUND = 404;
const CONFLICT = 409;
const PRECONDITION_FAILED = 412;
const TOO_MANY_REQUESTS = 429;
const NOT_IMPLEMENTED = 501;
const RETRY_WAITS_MS = [200, 1000, 5000];
const IN_BLOCKS = { highWaterMark: 1 << 20 };

/** Some servers refuse the checksum that the SDK sends after a body. They get `Content-MD5` instead. */
const FOR_OTHER_SERVERS: S3ClientConfig = {
  forcePathStyle: true,
  requestChecksumCalculation: "WHEN_REQUIRED",
  responseChecksumValidation: "WHEN_REQUIRED",
};

export function statusOf(error: unknown): number | undefined {
  return error instanceof S3ServiceException ? error.$metadata.httpStatusCode : undefined;
}

/** S3 answers a body that stalled with a 400, and two conditional writes at once with a 409. */
function isRetryable(error: unknown): boolean {
  const status = statusOf(error);
  if (status === undefined || status >= 500) return status !== NOT_IMPLEMENTED;
  return (
    [CONFLICT, TOO_MANY_REQUESTS].includes(status) || (error as Error).name === "RequestTimeout"
  );
}

async function md5Of(file: string): Promise<string> {
  const md5 = createHash("md5");
  await pipeline(createReadStream(file, IN_BLOCKS), md5);
  return md5.digest("base64");
}

export class S3Bucket {
  readonly url: string;
  readonly #settings: S3Settings;
  readonly #isAws: boolean;
  readonly #client: S3Client;

  constructor(settings: S3Settings) {
    const { bucket, prefix, region, endpoint } = settings;
    this.url = `s3://${posix.join(bucket, prefix)}`;
    this.#settings = settings;
    this.#isAws = endpoint === undefined;
    this.#client = new S3Client({
      region,
      endpoint,
      ...(this.#isAws ? {} : FOR_OTHER_SERVERS),
      requestHandler: { connectionTimeout: 10_000, socketTimeout: 120_000 },
    });
  }

  #object(name: string): { Bucket: string; Key: string } {
    return { Bucket: this.#settings.bucket, Key: posix.join(this.#settings.prefix, name) };
  }

  #head(name: string): Promise<HeadObjectCommandOutput> {
    return this.#client.send(new HeadObjectCommand(this.#object(name)));
  }

  async #exists(name: string): Promise<boolean> {
    try {
      await this.#head(name);
      return true;
    } catch (error) {
      if (statusOf(error) === NOT_FOUND) return false;
      throw error;
    }
  }

  async #upload(name: string, file: string, upload: Upload): Promise<Stored | undefined> {
    await using local = await open(file);
    const command = new PutObjectCommand({
      ...this.#object(name),
      ...upload,
      ContentLength: (await local.stat()).size,
      Body: local.createReadStream(IN_BLOCKS),
      IfNoneMatch: "*",
    });
    try {
      return await this.#client.send(command);
    } catch (error) {
      if (statusOf(error) !== PRECONDITION_FAILED) throw error;
      const existing = await this.#head(name);
      return existing.Metadata?.upload === upload.Metadata.upload ? existing : undefined;
    }
  }

  /** The SDK does not retry a request whose body is a stream, so the retries are made here. */
  async #uploadWithRetries(
    name: string,
    file: string,
    upload: Upload,
  ): Promise<Stored | undefined> {
    for (const waitMs of RETRY_WAITS_MS) {
      try {
        return await this.#upload(name, file, upload);
      } catch (error) {
        if (!isRetryable(error)) throw error;
        await sleep(waitMs);
      }
    }
    return this.#upload(name, file, upload);
  }

  /** Stores a file, and says whether the server encrypted it. Undefined if the name is taken. */
  async create(
    name: string,
    file: string,
    encryption: Encryption,
  ): Promise<{ isEncrypted: boolean } | undefined> {
    const upload: Upload = { ...encryption, Metadata: { upload: randomUUID() } };
    if (!this.#isAws) {
      // Some servers ignore If-None-Match, and would replace the object.
      if (await this.#exists(name)) return undefined;
      upload.ContentMD5 = await md5Of(file);
    }
    const stored = await this.#uploadWithRetries(name, file, upload);
    return stored && { isEncrypted: stored.ServerSideEncryption !== undefined };
  }

  /** Writes a small object of no value, and says whether the server encrypted it. */
  async testEncryption(encryption: Encryption): Promise<boolean> {
    const Body = "Surgegate tested whether this server encrypts. You may delete this object.\n";
    const command = new PutObjectCommand({
      ...this.#object(`encryption-tests/${randomUUID()}`),
      ...encryption,
      Body,
      ContentMD5: hash("md5", Body, "base64"),
    });
    return (await this.#client.send(command)).ServerSideEncryption !== undefined;
  }

  /** False if there is no such object. */
  async download(name: string, file: string): Promise<boolean> {
    try {
      const { Body } = await this.#client.send(new GetObjectCommand(this.#object(name)));
      await pipeline(Body as Readable, createWriteStream(file, { mode: 0o600 }));
      return true;
    } catch (error) {
      if (error instanceof S3ServiceException && error.name === "NoSuchKey") return false;
      throw error;
    }
  }

  async delete(name: string): Promise<void> {
    await this.#client.send(new DeleteObjectCommand(this.#object(name)));
  }

  close(): void {
    this.#client.destroy();
  }
}
