// A lake in S3, encrypted by the server. Credentials come from the AWS SDK's usual places.
import { createReadStream, createWriteStream } from "node:fs";
import { stat } from "node:fs/promises";
import { posix } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import {
  DeleteObjectCommand,
  GetObjectCommand,
  PutObjectCommand,
  S3Client,
  S3ServiceException,
} from "@aws-sdk/client-s3";
import type { ReconcileConfig } from "../../contracts/config/reconcile.ts";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import type { Lake } from "./store.ts";

type S3Settings = NonNullable<ReconcileConfig["lake"]["s3"]>;

const PRECONDITION_FAILED = 412;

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
    const message = `cannot ${doing} ${this.location}/${name}: ${messageOf(cause)}`;
    return new SurgegateError("lake_unreachable", message, { cause });
  }

  async put(name: string, file: string): Promise<boolean> {
    const { kmsKeyId } = this.#settings;
    const command = new PutObjectCommand({
      ...this.#object(name),
      Body: createReadStream(file, { highWaterMark: 1 << 20 }),
      ContentLength: (await stat(file)).size,
      IfNoneMatch: "*",
      ServerSideEncryption: kmsKeyId === undefined ? "AES256" : "aws:kms",
      SSEKMSKeyId: kmsKeyId,
    });
    try {
      const stored = await this.#client.send(command);
      if (stored.ServerSideEncryption !== undefined) return true;
      await this.#client.send(new DeleteObjectCommand(this.#object(name)));
      throw new Error("the server ignored the request to encrypt it, so it was deleted again");
    } catch (error) {
      const status = error instanceof S3ServiceException && error.$metadata.httpStatusCode;
      if (status === PRECONDITION_FAILED) return false;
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
