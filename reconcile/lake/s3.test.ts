// A mock plays the S3 servers that misbehave in ways that none of the real ones in the tests does.
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { afterAll, beforeAll, beforeEach, expect, it, vi } from "vitest";
import { bind } from "../../service/http/listen.ts";
import { Secrets } from "../../service/secrets.ts";
import { scratchFolder } from "../../test/support/fixtures.ts";
import { S3Lake } from "./s3.ts";

const ENCRYPTION = "x-amz-server-side-encryption";
const PAYMENTS = "PAR1 every payment of the day";
const folder = scratchFolder();
const [file, copy] = [join(folder.path, "file"), join(folder.path, "copy")];
const objects = new Map();
let endpoint;
let behaviour;

/** It ignores If-None-Match, and refuses a checksum that follows the body. */
function answer({ method, url, headers }, body) {
  const key = url.replace(/\?.*/, "");
  const error = (status, code) => [status, {}, `<Error><Code>${code}</Code></Error>`];
  if (behaviour.denies?.includes(method)) return error(403, "AccessDenied");
  if (method === "DELETE") return [objects.delete(key) ? 204 : 404, {}];
  if (method !== "PUT")
    return objects.has(key) ? [200, {}, objects.get(key)] : error(404, "NoSuchKey");
  if (headers["x-amz-trailer"] || !headers["content-md5"]) return error(400, "InvalidRequest");
  objects.set(key, body);
  return [200, behaviour.encrypts?.(key) ? { [ENCRYPTION]: headers[ENCRYPTION] } : {}];
}

const server = createServer((request, response) => {
  void buffer(request).then((received) => {
    const [status, headers, body] = answer(request, received);
    return response.writeHead(status, headers).end(body);
  });
});

function lakeWith(keys, settings = {}) {
  const s3 = { endpoint, region: "auto", bucket: "lake", prefix: "", ...settings };
  return new S3Lake(s3, new Secrets({ SURGEGATE_LAKE_KEY: keys }));
}
const [OLD, NEW] = ["old".repeat(11), "new".repeat(11)];
const inTheClear = () =>
  [...objects].filter(([, body]) => body.includes(PAYMENTS)).map(([key]) => key);

beforeAll(async () => {
  vi.stubEnv("AWS_ACCESS_KEY_ID", "local");
  vi.stubEnv("AWS_SECRET_ACCESS_KEY", "local-secret");
  endpoint = `http://127.0.0.1:${await bind(server, { host: "127.0.0.1", port: 0 })}`;
  writeFileSync(file, PAYMENTS);
});
beforeEach(() => {
  objects.clear();
  behaviour = {};
});
afterAll(() => {
  server.close().closeAllConnections();
  folder.remove();
});

it("replaces no object, although the server would", async () => {
  using lake = lakeWith(OLD);
  expect([await lake.put("a", file), await lake.put("a", file)]).toEqual([true, false]);
});

it.each([
  [undefined, {}, "does not encrypt objects: set SURGEGATE_LAKE_KEY"],
  [OLD, { kmsKeyId: "k" }, "the server ignores kmsKeyId"],
])(
  "sends no data to a server that does not encrypt, given %s and %j",
  async (key, settings, why) => {
    using lake = lakeWith(key, settings);
    await expect(lake.put("a", file)).rejects.toThrow(why);
    expect(inTheClear()).toEqual([]);
  },
);

it("reads what the server encrypted and what an earlier key did, in one lake", async () => {
  behaviour.encrypts = () => true;
  using keyless = lakeWith(undefined);
  await keyless.put("by-server", file);
  behaviour = {};
  using before = lakeWith(OLD);
  await before.put("by-us", file);
  expect(inTheClear()).toEqual(["/lake/by-server"]);

  using after = lakeWith(`${NEW},${OLD}`);
  for (const name of ["by-server", "by-us"]) {
    writeFileSync(copy, "");
    expect(await after.get(name, copy)).toBe(true);
    expect(readFileSync(copy, "utf8")).toBe(PAYMENTS);
  }
  using wrong = lakeWith(NEW);
  await expect(wrong.get("by-us", copy)).rejects.toThrow("s3://lake/by-us cannot be decrypted");
  await expect(keyless.get("by-us", copy)).rejects.toThrow("set SURGEGATE_LAKE_KEY");
});

it.each([
  [[], "so it was deleted again", []],
  [["DELETE"], /s3:\/\/lake\/a: .*IS STILL THERE.*s3:DeleteObject/, ["/lake/a"]],
])("says what is left when a server stops encrypting and denies %j", async (denies, why, left) => {
  behaviour = { encrypts: (key) => key.includes("encryption-tests"), denies };
  using lake = lakeWith(OLD);
  await expect(lake.put("a", file)).rejects.toThrow(why);
  expect(inTheClear()).toEqual(left);
});

it("names the KMS permissions when a write is denied", async () => {
  behaviour.denies = ["PUT"];
  using lake = lakeWith(OLD);
  await expect(lake.put("a", file)).rejects.toThrow("kms:GenerateDataKey and kms:Decrypt");
});
