import { writeFileSync } from "node:fs";
import {
  HeadObjectCommand,
  ListObjectsV2Command,
  PutObjectCommand,
  S3Client,
  S3ServiceException,
} from "@aws-sdk/client-s3";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { Secrets } from "../../service/secrets.ts";
import { startS3 } from "../../tools/stack/s3.ts";
import { commandsIn } from "../../test/backup/installation.ts";
import { scratchFolder } from "../../test/support/fixtures.ts";
import { DAY, reconcileFixture, sale } from "../testing/fixture.ts";
import { payLateSale } from "../testing/two-nights.ts";
import { S3Lake } from "./s3.ts";

const folder = scratchFolder();
const file = `${folder.path}/upload`;
let s3;

const lakeAt = (settings) => new S3Lake({ ...s3.settings, ...settings }, new Secrets({}));

/** Has `fail` handle the first upload of the object called "a". */
function onFirstUpload(fail) {
  // oxlint-disable-next-line typescript/unbound-method -- it is called with its client
  const { send } = S3Client.prototype;
  let hasFailed = false;
  // oxlint-disable-next-line typescript/no-misused-promises -- the last overload takes a callback
  return vi.spyOn(S3Client.prototype, "send").mockImplementation(async function (command) {
    const isUpload = command instanceof PutObjectCommand && command.input.Key.endsWith("/a");
    if (hasFailed || !isUpload) return send.call(this, command);
    hasFailed = true;
    return fail(() => send.call(this, command));
  });
}

beforeAll(async () => {
  writeFileSync(file, "some rows");
  s3 = await startS3(folder.path);
  for (const [name, value] of Object.entries(s3.credentials)) vi.stubEnv(name, value);
}, 600_000);
afterAll(async () => {
  await s3?.stop();
  folder.remove();
});

it("carries a sale from one night to the next in a bucket, encrypted by the server", async () => {
  const fixture = reconcileFixture({ lake: { s3: { ...s3.settings, prefix: "nights" } } });
  fixture.environment = {};
  expect(await payLateSale(fixture)).toEqual(["a 100", "late 200"]);

  const { Contents } = await s3.client.send(
    new ListObjectsV2Command({ Bucket: "lake", Prefix: "nights/" }),
  );
  expect(Contents.filter(({ Key }) => /source-\d\.parquet$/.test(Key))).toHaveLength(3);
  for (const { Key } of Contents) {
    expect(await s3.client.send(new HeadObjectCommand({ Bucket: "lake", Key }))).toMatchObject({
      ServerSideEncryption: "AES256",
    });
  }
  await expect(fixture.run(DAY, { dataDir: `${fixture.dataDir}-lost` })).rejects.toThrow(
    "has runs unknown to",
  );
});

it("goes on after a restore of the desk, though the bucket holds later runs", async () => {
  const fixture = reconcileFixture({ lake: { s3: { ...s3.settings, prefix: "restored" } } });
  fixture.write("surgegate.yaml", JSON.stringify(fixture.input));
  const commands = commandsIn(fixture.folder, fixture.dataDir);
  fixture.platform([sale("a", 100), sale("in-gap", 200), sale("late", 300)]);
  fixture.journal([sale("a", 100)]);
  await fixture.run();
  expect((await commands.backUp()).leftOut).toEqual(["s3"]);
  fixture.journal([sale("in-gap", 200)]);
  await fixture.run();

  await commands.restore();
  fixture.journal([sale("late", 300)]);
  await fixture.run();
  expect(fixture.paid()).toEqual(["a 100", "in-gap 200", "late 300"]);
});

it("never replaces an object, and takes no missing bucket for an empty lake", async () => {
  using lake = lakeAt({ prefix: "once" });
  expect([await lake.put("a", file), await lake.put("a", file)]).toEqual([true, false]);
  using elsewhere = lakeAt({ bucket: "no-such-bucket", prefix: "" });
  await expect(elsewhere.get("a", `${folder.path}/a`)).rejects.toThrow(
    "cannot read s3://no-such-bucket/a",
  );
});

it("knows its own object when the reply to an upload was lost", async () => {
  using lake = lakeAt({ prefix: "lost-reply" });
  const send = onFirstUpload(async (upload) => {
    await upload();
    throw new Error("socket hang up");
  });
  expect(await lake.put("a", file)).toBe(true);
  expect(send.mock.calls.at(-1)[0]).toBeInstanceOf(HeadObjectCommand);
  send.mockRestore();
});

it("sends an upload again that the server timed out", async () => {
  using lake = lakeAt({ prefix: "stalled" });
  const timedOut = new S3ServiceException({
    name: "RequestTimeout",
    $fault: "client",
    $metadata: { httpStatusCode: 400 },
  });
  using _ = onFirstUpload(() => Promise.reject(timedOut));
  expect(await lake.put("a", file)).toBe(true);
});
