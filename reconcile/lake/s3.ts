// Stores the lake in S3, with server-side encryption. The AWS SDK finds the credentials.
import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { open } from "node:fs/promises";
import { posix } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import {
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  PutObjectCommand,
  type PutObjectCommandInput,
  S3Client,
  S3ServiceException,
} from "@aws-sdk/client-s3";
import type { ReconcileConfig } from "../../contracts/config/reconcile.ts";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import type { Lake } from "./lake.ts";

type S3Settings = NonNullable<ReconcileConfig["lake"]["s3"]>;

type Stored = { ServerSideEncryption?: string };

const FORBIDDEN = 403;
const CONFLICT = 409;
const PRECONDITION_FAILED = 412;
const TOO_MANY_REQUESTS = 429;
const RETRY_WAITS_MS = [200, 1000, 5000];
// Without s3:ListBucket, S3 answers 403 instead of 404 for an object that does not exist.
const PERMISSIONS = "it needs s3:GetObject, s3:PutObject and s3:ListBucket";

function statusOf(error: unknown): number | undefined {
  return error instanceof S3ServiceException ? error.$metadata.httpStatusCode : undefined;
}

/** S3 answers a body that stalled with a 400, and two conditional writes at once with a 409. */
function isRetryable(error: unknown): boolean {
  const status = statusOf(error);
  if (status === undefined || status >= 500) return true;
  return (
    [CONFLICT, TOO_MANY_REQUESTS].includes(status) || (error as Error).name === "RequestTimeout"
  );
}

export class S3Lake implements Lake {
  readonly location: string;
  readonly #settings: S3Settings;
  readonly #client: S3Client;

  constructor(settings: S3Settings) {
    const { bucket, prefix, region, endpoint } = settings;
    this.location = `s3://${posix.join(bucket, prefix)}`;
    this.#settings = settings;
    this.#client = new S3Client({
      region,
      endpoint,
      forcePathStyle: endpoint !== undefined,
      requestHandler: { connectionTimeout: 10_000, socketTimeout: 120_000 },
    });
  }

  #object(name: string): { Bucket: string; Key: string } {
    return { Bucket: this.#settings.bucket, Key: posix.join(this.#settings.prefix, name) };
  }

  #failure(doing: string, name: string, cause: unknown): SurgegateError {
    const hint = statusOf(cause) === FORBIDDEN ? `; ${PERMISSIONS}` : "";
    const message = `cannot ${doing} ${this.location}/${name}: ${messageOf(cause)}${hint}`;
    return new SurgegateError("lake_unreachable", message, { cause });
  }

  #encryption(): Pick<PutObjectCommandInput, "ServerSideEncryption" | "SSEKMSKeyId"> {
    const { kmsKeyId, endpoint } = this.#settings;
    if (kmsKeyId !== undefined) return { ServerSideEncryption: "aws:kms", SSEKMSKeyId: kmsKeyId };
    // AWS always encrypts, and naming a kind would override the bucket's own KMS key.
    return endpoint === undefined ? {} : { ServerSideEncryption: "AES256" };
  }

  /**
   * Returns undefined if another writer has taken the name. The `upload` id is stored with the
   * object, so that a retry recognises its own object when the first reply was lost.
   */
  async #upload(name: string, file: string, upload: string): Promise<Stored | undefined> {
    await using local = await open(file);
    const command = new PutObjectCommand({
      ...this.#object(name),
      ...this.#encryption(),
      ContentLength: (await local.stat()).size,
      Body: local.createReadStream({ highWaterMark: 1 << 20 }),
      IfNoneMatch: "*",
      Metadata: { upload },
    });
    try {
      return await this.#client.send(command);
    } catch (error) {
      if (statusOf(error) !== PRECONDITION_FAILED) throw error;
      const there = await this.#client.send(new HeadObjectCommand(this.#object(name)));
      return there.Metadata?.upload === upload ? there : undefined;
    }
  }

  /** The SDK does not retry a request whose body is a stream, so the retries are made here. */
  async #uploadWithRetries(name: string, file: string): Promise<Stored | undefined> {
    const upload = randomUUID();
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

  async put(name: string, file: string): Promise<boolean> {
    try {
      const stored = await this.#uploadWithRetries(name, file);
      if (stored === undefined) return false;
      if (stored.ServerSideEncryption !== undefined) return true;
      await this.#client.send(new DeleteObjectCommand(this.#object(name)));
      throw new Error("the server did not encrypt it, so it was deleted again");
    } catch (error) {
      throw this.#failure("write", name, error);
    }
  }

  async get(name: string, file: string): Promise<boolean> {
    try {
      const { Body } = await this.#client.send(new GetObjectCommand(this.#object(name)));
      await pipeline(Body as Readable, createWriteStream(file, { mode: 0o600 }));
      return true;
    } catch (error) {
      if (error instanceof S3ServiceException && error.name === "NoSuchKey") return false;
      throw this.#failure("read", name, error);
    }
  }

  [Symbol.dispose](): void {
    this.#client.destroy();
  }
}
