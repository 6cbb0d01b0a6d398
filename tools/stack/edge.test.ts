import { createServer } from "node:http";
import { expect, it } from "vitest";
import { renderWorker } from "../../render/worker.ts";
import { bind } from "../../service/http/listen.ts";
import { loadedConfig, scratchFolder, secrets } from "../../test/support/fixtures.ts";
import { freePort } from "../programs/ports.ts";
import { startEdge } from "./edge.ts";

const signalListeners = () =>
  ["SIGINT", "SIGTERM", "SIGHUP"].map((it) => process.listenerCount(it));

it("leaves signals to its caller, and frees its port when stopped", async () => {
  using folder = scratchFolder();
  const before = signalListeners();
  const edge = await startEdge({
    files: await renderWorker(loadedConfig({})),
    secrets,
    dataDir: folder.path,
  });
  const during = signalListeners();
  await Promise.all([edge.stop(), edge.stop()]);
  expect(during).toEqual(before);
  const port = Number(new URL(edge.url).port);
  expect(await freePort(port)).toBe(port);
});

it("says why a Worker did not start, and leaves nothing listening", async () => {
  using folder = scratchFolder();
  const port = await freePort();
  const files = { "worker.js": 'throw new Error("broken on purpose")' };
  await expect(startEdge({ files, secrets, dataDir: folder.path, port })).rejects.toThrow(
    "broken on purpose",
  );
  expect(await freePort(port)).toBe(port);
});

it("names a port that is taken", async () => {
  await using server = createServer();
  const port = await bind(server, { host: "127.0.0.1", port: 0 });
  await expect(startEdge({ files: {}, secrets, dataDir: ".", port })).rejects.toThrow(String(port));
});
