// Two servers that cannot confirm encryption. MinIO without a KMS refuses the header, and
// Miniflare's copy of R2's S3 API ignores it.
import { randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { GetObjectCommand, ListObjectsV2Command, S3Client } from "@aws-sdk/client-s3";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { COMPATIBILITY_DATE } from "../../edge-worker/index.ts";
import { Secrets } from "../../service/secrets.ts";
import { scratchFolder } from "../../test/support/fixtures.ts";
import { answersOk, startChild } from "../../tools/programs/child.ts";
import { condaProgram } from "../../tools/programs/conda.ts";
import { freePort } from "../../tools/programs/ports.ts";
import { reconcileFixture } from "../testing/fixture.ts";
import { payLateSale } from "../testing/two-nights.ts";
import { S3Lake } from "./s3.ts";

const credentials = { accessKeyId: "local", secretAccessKey: "local-secret" };

async function startMinio(folder) {
  const address = `127.0.0.1:${await freePort()}`;
  mkdirSync(join(folder, "data/lake"), { recursive: true });
  const child = await startChild({
    name: "MinIO",
    file: await condaProgram("minio-server=2025.01.20.14.49.07", "minio"),
    args: ["server", join(folder, "data"), "--address", address, "--certs-dir", folder],
    env: {
      MINIO_ROOT_USER: credentials.accessKeyId,
      MINIO_ROOT_PASSWORD: credentials.secretAccessKey,
      MINIO_BROWSER: "off",
      MINIO_UPDATE: "off",
    },
    isReady: answersOk(`http://${address}/minio/health/cluster`),
  });
  return { endpoint: `http://${address}`, region: "us-east-1", stop: () => child.stop("SIGKILL") };
}

async function startR2() {
  const options = convertV4MiniflareOptions({
    host: "127.0.0.1",
    port: 0,
    cf: false,
    modules: true,
    script: "export default {}",
    compatibilityDate: COMPATIBILITY_DATE,
    r2Buckets: { LAKE: { id: "lake", s3Credentials: credentials } },
  });
  const miniflare = new Miniflare({ ...options, telemetry: { enabled: false } });
  const endpoint = new URL("/cdn-cgi/local/r2/s3", await miniflare.ready).href;
  return { endpoint, region: "auto", stop: () => miniflare.dispose() };
}

describe.each([
  ["MinIO", startMinio],
  ["R2", startR2],
])("on %s", (_, start) => {
  const folder = scratchFolder();
  let server, settings;
  beforeAll(async () => {
    vi.stubEnv("AWS_ACCESS_KEY_ID", credentials.accessKeyId);
    vi.stubEnv("AWS_SECRET_ACCESS_KEY", credentials.secretAccessKey);
    server = await start(folder.path);
    settings = { endpoint: server.endpoint, region: server.region, bucket: "lake" };
  }, 600_000);
  afterAll(async () => {
    await server?.stop();
    folder.remove();
  });

  it("carries a sale from one night to the next, encrypted with the lake key", async () => {
    const fixture = reconcileFixture({ lake: { s3: { ...settings, prefix: "nights" } } });
    expect(await payLateSale(fixture)).toEqual(["a 100", "late 200"]);

    const client = new S3Client({ ...settings, credentials, forcePathStyle: true });
    const { Contents } = await client.send(
      new ListObjectsV2Command({ Bucket: "lake", Prefix: "nights/" }),
    );
    const keys = Contents.map(({ Key }) => Key).filter((key) => !key.includes("encryption-tests"));
    expect(keys).toContain("nights/commits/000002.json");
    for (const Key of keys) {
      const { Body } = await client.send(new GetObjectCommand({ Bucket: "lake", Key }));
      expect(await Body.transformToString("latin1")).toMatch(/^SGLAKE01/);
    }
    client.destroy();
  });

  it("stores a file of several blocks once, and gives it back", async () => {
    const secrets = new Secrets({ SURGEGATE_LAKE_KEY: "k".repeat(32) });
    using lake = new S3Lake({ ...settings, prefix: "once" }, secrets);
    const [file, copy] = [join(folder.path, "file"), join(folder.path, "copy")];
    writeFileSync(file, randomBytes(3_000_000));
    expect([await lake.put("a", file), await lake.put("a", file)]).toEqual([true, false]);
    expect([await lake.get("b", copy), await lake.get("a", copy)]).toEqual([false, true]);
    expect(readFileSync(copy).equals(readFileSync(file))).toBe(true);
  });
});
