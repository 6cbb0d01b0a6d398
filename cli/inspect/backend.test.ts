import { expect, it, onTestFinished } from "vitest";
import { startBackend } from "../../test/support/backend.ts";
import { freePort } from "../../tools/programs/ports.ts";
import { checkBackend } from "./backend.ts";

it("finds a backend that listens, and sends it no request", async () => {
  const backend = await startBackend();
  onTestFinished(backend.stop);
  expect(await checkBackend(backend.url)).toEqual([]);
  expect(backend.seen).toEqual([]);
});

it("names the address that Envoy would use for a backend that has not been started", async () => {
  const port = await freePort();
  expect(await checkBackend(`http://localhost:${port}`)).toMatchObject([
    { problem: expect.stringContaining(`ECONNREFUSED 127.0.0.1:${port}`) },
  ]);
});
