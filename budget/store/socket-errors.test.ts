import { once } from "node:events";
import { createServer } from "node:net";
import { Redis } from "ioredis";
import { expect, it, onTestFinished } from "vitest";
import { catchSocketErrors } from "./socket-errors.ts";

it("outlives any number of errors on a socket, and reports a Sentinel's first", async () => {
  const silent = createServer((socket) => socket.on("error", () => {}).resume());
  await once(silent.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void silent.close());
  const address = { host: "127.0.0.1", port: silent.address().port };

  const heard = [];
  const direct = new Redis({ ...address, lazyConnect: true });
  const behindSentinel = new Redis({ sentinels: [address], name: "main", lazyConnect: true });
  for (const client of [direct, behindSentinel]) {
    catchSocketErrors(client, ({ message }) => heard.push(message));
  }
  direct.connect().catch(() => {});
  for (const client of [direct, behindSentinel.connector.connectToSentinel(address)]) {
    client.on("error", () => {});
    await expect.poll(() => client.stream).toBeDefined();
    for (const n of [1, 2, 3]) client.stream.emit("error", new Error(`error ${n}`));
    client.disconnect();
  }
  expect(heard).toEqual(["error 1"]);
});
