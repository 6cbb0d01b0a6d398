// What HTTP offers beyond a plain GET, through the Worker and Envoy to an Express app.
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer, json, text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import {
  brotliCompressSync,
  createGunzip,
  createGzip,
  gzipSync,
  zstdCompressSync,
} from "node:zlib";
import express from "express";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { withPass } from "../../envoy-filter/testing/passes.ts";
import { scratchFolder } from "../support/fixtures.ts";
import { startEdgeAndEnvoy } from "./site.ts";

const MIB = 1 << 20;
const BROWSER_FORM = { accept: "text/html", "content-type": "multipart/form-data; boundary=x" };
const file = randomBytes(100_000);
const page = "A page that compresses well. ".repeat(500);
const encoded = {
  gzip: gzipSync(page),
  br: brotliCompressSync(page),
  zstd: zstdCompressSync(page),
};
const folder = scratchFolder();
writeFileSync(join(folder.path, "manual.bin"), file);

/** The answers of /hold, which each test writes itself. */
const held = [];
const sockets = new WebSocketServer({ noServer: true });

const app = express();
app.use("/:section/files", express.static(folder.path));
app.get("/:section/page", (_request, response) => response.send(page));
app.get("/:section/hold", (_request, response) => void held.push(response));
app.get("/:section/encoded/:encoding", ({ params: { encoding } }, response) => {
  response.set("content-encoding", encoding).type("html").send(encoded[encoding]);
});
app.get("/:section/hints", (_request, response) => {
  response.writeEarlyHints({ link: "</a.css>; rel=preload; as=style" }, () => response.send("ok"));
});
app.post("/:section/too-large", (_request, response) => response.status(413).send("too large"));
app.all("/:section/upload", async (upload, response) => {
  const hash = createHash("sha256");
  for await (const chunk of upload) hash.update(chunk);
  response.json({ sha256: hash.digest("hex"), length: upload.get("content-length") });
});
app.get("/:section/socket", (upgrade) => {
  sockets.handleUpgrade(upgrade, upgrade.socket, Buffer.alloc(0), (socket) => {
    socket.on("message", (data, binary) =>
      String(data.subarray(0, 3)) === "bye"
        ? socket.close(4001, "done")
        : socket.send(data, { binary }),
    );
  });
});

let site;
beforeAll(async () => {
  site = await startEdgeAndEnvoy({}, { handle: app });
});
afterAll(() => site.stop().finally(folder.remove));

const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
const responseTo = async (outgoing) => (await once(outgoing, "response"))[0];

describe.each([
  { routeClass: "a gated route", section: "/sale" },
  { routeClass: "a core route", section: "/pay" },
])("on $routeClass", ({ section }) => {
  const open = (path, headers = {}, method = "GET") =>
    request(site.edge.url + section + path, { method, headers: { ...withPass(), ...headers } });

  async function ask(path, headers?, method?) {
    const response = await responseTo(open(path, headers, method).end());
    return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
  }

  async function hold(headers?) {
    const outgoing = open("/hold", headers).end();
    const answered = responseTo(outgoing);
    await expect.poll(() => held.length).toBe(1);
    return { outgoing, answered, backend: held.pop() };
  }

  it("a conditional request gets its 304, unless the visitor asks for a fresh copy", async () => {
    const { etag } = (await ask("/page")).headers;
    expect(await ask("/page", { "if-none-match": etag })).toMatchObject({
      status: 304,
      headers: { etag },
    });
    const modified = (await ask("/files/manual.bin")).headers["last-modified"];
    expect((await ask("/files/manual.bin", { "if-modified-since": modified })).status).toBe(304);
    const reload = { "if-none-match": etag, "cache-control": "no-cache" };
    expect((await ask("/page", reload)).status).toBe(200);
  });

  it("HEAD gets the length of the body, and no body", async () => {
    const { status, headers, body } = await ask("/files/manual.bin", {}, "HEAD");
    expect([status, headers["content-length"], body.length]).toEqual([200, "100000", 0]);
  });

  it("a Range gets its bytes", async () => {
    const { status, headers, body } = await ask("/files/manual.bin", { range: "bytes=500-1499" });
    expect([status, headers["content-range"]]).toEqual([206, "bytes 500-1499/100000"]);
    expect([headers["content-length"], sha256(body)]).toEqual([
      "1000",
      sha256(file.subarray(500, 1500)),
    ]);
    expect((await ask("/files/manual.bin", { range: "bytes=200000-" })).status).toBe(416);
  });

  it.each(Object.keys(encoded))("a %s answer arrives byte for byte", async (encoding) => {
    const { headers, body } = await ask(`/encoded/${encoding}`, { "accept-encoding": encoding });
    expect(headers).toMatchObject({
      "content-encoding": encoding,
      "content-length": `${body.length}`,
    });
    expect(sha256(body)).toBe(sha256(encoded[encoding]));
  });

  it("an answer that follows early hints arrives", async () => {
    const { status, body } = await ask("/hints");
    expect([status, String(body)]).toEqual([200, "ok"]);
  });

  it("an upload that waits for 100 Continue arrives", async () => {
    const headers = { expect: "100-continue", "content-length": file.length };
    const outgoing = open("/upload", headers, "PUT");
    await once(outgoing, "continue");
    const response = await responseTo(outgoing.end(file));
    expect(response.statusCode).toBe(200);
    expect(await json(response)).toEqual({ sha256: sha256(file), length: "100000" });
  });

  it.each([
    { kind: "of known length", headers: { "content-length": `${150 * MIB}` } },
    { kind: "in chunks", headers: {} },
    {
      kind: "from a browser's form",
      headers: { ...BROWSER_FORM, "content-length": `${150 * MIB}` },
    },
  ])("an upload of 150 MiB $kind arrives", async ({ headers }) => {
    const chunks = Array.from({ length: 150 }).fill(randomBytes(MIB));
    const outgoing = open("/upload", headers, "POST");
    const [response] = await Promise.all([
      responseTo(outgoing),
      pipeline(Readable.from(chunks), outgoing),
    ]);
    const whole = chunks.reduce((hash, chunk) => hash.update(chunk), createHash("sha256"));
    expect(await json(response)).toEqual({
      sha256: whole.digest("hex"),
      length: headers["content-length"],
    });
  });

  it("the app's refusal of an upload arrives before the upload ends", async () => {
    const outgoing = open("/too-large", { ...BROWSER_FORM, "content-length": 50 * MIB }, "POST");
    outgoing.on("error", () => undefined).write(file);
    const response = await responseTo(outgoing);
    expect([response.statusCode, await text(response)]).toEqual([413, "too large"]);
    outgoing.destroy();
  });

  it("each event of a stream arrives before the next is written", async () => {
    const { answered, backend } = await hold();
    backend.type("text/event-stream").flushHeaders();
    const events = (await answered).setEncoding("utf8")[Symbol.asyncIterator]();
    for (const event of ["data: 1\n\n", "data: 2\n\n"]) {
      backend.write(event);
      expect((await events.next()).value).toBe(event);
    }
    backend.end();
    expect((await events.next()).done).toBe(true);
  });

  it("a compressed stream is not held back", async () => {
    const { answered, backend } = await hold({ "accept-encoding": "gzip" });
    const gzip = createGzip();
    gzip.pipe(backend.set("content-encoding", "gzip"));
    gzip.write("the top of the page");
    gzip.flush();
    const [first] = await once((await answered).pipe(createGunzip()), "data");
    expect(String(first)).toBe("the top of the page");
    gzip.end();
  });

  it("an answer that the app breaks off does not look complete", async () => {
    const { answered, backend } = await hold();
    backend.write("half of it");
    const response = await answered;
    backend.destroy();
    await expect(text(response)).rejects.toThrow("aborted");
  });

  it("the app hears that a visitor has left a stream", async () => {
    const { outgoing, answered, backend } = await hold();
    backend.write("first");
    await answered;
    outgoing.socket.resetAndDestroy();
    // A proxy may notice only when it next has something to pass on.
    const isClosedAfterWrite = () => (backend.write("next"), backend.closed);
    await expect.poll(isClosedAfterWrite).toBe(true);
  });

  it("a WebSocket carries its protocol, text, bytes and close code", async () => {
    const socket = new WebSocket(`${site.edge.url}${section}/socket`, ["cart.v1"], {
      headers: withPass(),
    });
    await once(socket, "open");
    expect(socket.protocol).toBe("cart.v1");
    for (const message of ["こんにちは", randomBytes(2 * MIB)]) {
      socket.send(message);
      const [data, isBinary] = await once(socket, "message");
      expect([sha256(data), isBinary]).toEqual([sha256(message), typeof message !== "string"]);
    }
    socket.send("bye");
    expect((await once(socket, "close")).map(String)).toEqual(["4001", "done"]);
  });
});
