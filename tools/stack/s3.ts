// A real S3 server for tests: SeaweedFS, which honours server-side encryption and If-None-Match.
import { join } from "node:path";
import { CreateBucketCommand, PutObjectCommand, S3Client } from "@aws-sdk/client-s3";
import { startChild } from "../programs/child.ts";
import { freePort } from "../programs/ports.ts";
import { condaProgram } from "../programs/conda.ts";
import { installedProgram } from "../programs/find.ts";

export interface RunningS3 {
  settings: { endpoint: string; region: string; bucket: string };
  /** The variables that the AWS SDK reads. */
  credentials: Record<string, string>;
  client: S3Client;
  stop(): Promise<void>;
}

const [accessKeyId, secretAccessKey] = ["local", "local-secret"];

export async function startS3(dataDir: string): Promise<RunningS3> {
  const file =
    installedProgram("SURGEGATE_SEAWEEDFS", ["weed"]) ??
    (await condaProgram("seaweedfs=4.18", "weed"));
  const port = await freePort();
  const ports = [`-s3.port=${port}`, `-s3.port.grpc=${await freePort()}`];
  for (const part of ["master", "volume", "filer"]) {
    ports.push(`-${part}.port=${await freePort()}`, `-${part}.port.grpc=${await freePort()}`);
  }

  const [endpoint, region, bucket] = [`http://127.0.0.1:${port}`, "us-east-1", "lake"];
  const credentials = { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey };
  const client = new S3Client({
    endpoint,
    region,
    forcePathStyle: true,
    credentials: { accessKeyId, secretAccessKey },
  });
  const child = await startChild({
    name: "SeaweedFS",
    file,
    env: { ...credentials, TMPDIR: dataDir },
    args: [
      "server",
      `-dir=${dataDir}`,
      "-ip=127.0.0.1",
      "-ip.bind=127.0.0.1",
      "-master.telemetry=false",
      "-master.volumeSizeLimitMB=64",
      "-volume.max=50",
      "-s3",
      "-s3.port.iceberg=0",
      `-filer.localSocket=${join(dataDir, "filer.sock")}`,
      `-s3.localSocket=${join(dataDir, "s3.sock")}`,
      ...ports,
    ],
    isReady: async () => {
      await client.send(new CreateBucketCommand({ Bucket: bucket })).catch(() => {});
      // The second write stalls until the master has warmed up.
      for (const Key of ["warm-1", "warm-2"])
        await client.send(new PutObjectCommand({ Bucket: bucket, Key, Body: Key }));
      return true;
    },
  });

  async function stop(): Promise<void> {
    client.destroy();
    // SeaweedFS takes half a minute to exit after SIGTERM.
    await child.stop("SIGKILL");
  }
  return { settings: { endpoint, region, bucket }, credentials, client, stop };
}
