import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { freePort } from "../../tools/programs/ports.ts";
import { startBackend } from "../support/backend.ts";
import { scratchFolder } from "../support/fixtures.ts";
import { send } from "../support/http.ts";
import { shellBlocks, shellIn } from "./guide.ts";

it("puts Surgegate in front of another server, inside somebody else's Envoy config", async () => {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  const site = await startBackend();
  onTestFinished(site.stop);
  const ports = {
    3000: new URL(site.url).port,
    8080: await freePort(),
    8787: await freePort(),
    9901: await freePort(),
    10000: await freePort(),
  };
  const onFreePorts = (text) =>
    text.replace(/\b(3000|8080|8787|9901|10000)\b/g, (port) => ports[port]);
  const shell = await shellIn(folder.path);
  const blocks = shellBlocks("tutorial/getting-started.md").map(onFreePorts);
  const [configure, makeSecrets, render, envoy, edge, admitter, doctor, visit, ...others] = blocks;
  expect(others).toEqual([]);

  for (const block of [configure, makeSecrets, render]) {
    expect(await shell(block)).toMatchObject({ exitCode: 0, stderr: "" });
  }

  const mine = onFreePorts(readFileSync(join(import.meta.dirname, "my-envoy.yaml"), "utf8"));
  const piece = (name) => readFileSync(join(folder.path, "rendered/envoy/pieces", name), "utf8");
  const pasted = mine.replace(/^( *)# PASTE (.*)$/gm, (_, indent, name) =>
    piece(name).replace(/^/gm, indent),
  );
  writeFileSync(join(folder.path, "my-envoy.yaml"), pasted);

  for (const block of [envoy, edge, admitter]) {
    const server = shell(block.replace("&& ", "&& exec "));
    onTestFinished(async () => {
      server.kill("SIGTERM");
      await server;
    });
  }
  await expect.poll(async () => (await shell(doctor)).all).toMatch(/^(ok +[\w-]+\n?)+$/);

  const { all } = await shell(visit);
  expect(all.split("\n")).toEqual([
    "/offers/today: 200",
    expect.stringContaining("Room offers: paused"),
    "/offers/today: 429",
    "/api/payments/1: 200",
  ]);
  expect((await send(`http://127.0.0.1:${ports[10000]}`, "/offers/today")).status).toBe(403);
  expect(site.seen.map(({ target }) => target)).toEqual(["/offers/today", "/api/payments/1"]);
});
