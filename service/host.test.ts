import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { createRoute } from "@hono/zod-openapi";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { z } from "zod";
import { loadedConfig, scratchFolder, secrets, tokens } from "../test/support/fixtures.ts";
import { hostService } from "./host.ts";
import { answers, createApi, jsonBody } from "./http/api.ts";
import { createLogger } from "./log.ts";

const folder = scratchFolder();
let service;

async function startEcho({ auth }) {
  const api = createApi();
  const route = createRoute({
    method: "post",
    path: "/echo",
    middleware: [auth.allow("operator")],
    request: { body: jsonBody(z.strictObject({ count: z.int() })) },
    responses: answers("Who called.", z.object({ name: z.string() })),
  });
  api.openapi(route, (c) => c.json({ name: c.var.caller.name }, 200));
  return { api, checks: () => ({ store: false }), stop: async () => {} };
}

const host = (environment, address?) =>
  hostService(startEcho, {
    name: "echo",
    loaded: () => loadedConfig({}),
    dataDir: folder.path,
    log: createLogger("echo", "silent"),
    environment,
    address,
  });

async function echo(token, body, url = service.url) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const response = await fetch(`${url}/echo`, { method: "POST", headers, body });
  return { status: response.status, ...(await response.json()) };
}

beforeAll(async () => {
  service = await host(secrets);
});
afterAll(async () => {
  await service.stop();
  folder.remove();
});

describe("a hosted service", () => {
  it("lets in the right role only, and knows the token's name", async () => {
    expect(await echo(tokens.operator, '{"count":1}')).toEqual({ status: 200, name: "on-call" });
    expect(await echo(tokens.viewer, '{"count":1}')).toMatchObject({ code: "forbidden" });
    expect(await echo("guess", '{"count":1}')).toMatchObject({ code: "unauthorized" });
  });

  it.each([
    ['{"count":1.5}', { status: 400, field: "count" }],
    ['{"count":1,"cuont":2}', { status: 400, field: "cuont" }],
    ['{"count":', { status: 400, code: "invalid_input" }],
    [`"${"x".repeat(70_000)}"`, { status: 413, code: "too_large" }],
  ])("answers bad input with a problem (%#)", async (body, expected) => {
    expect(await echo(tokens.operator, body)).toMatchObject(expected);
  });

  it("refuses a body that gives no length once it passes the limit, and before it ends", async () => {
    const sending = request(`${service.url}/echo`, { method: "POST" }).on("error", () => {});
    sending.write("x".repeat(70_000));
    const [response] = await once(sending, "response");
    sending.destroy();
    expect(response.statusCode).toBe(413);
  });

  it("stays ready while a dependency is down, and describes its routes", async () => {
    const get = async (path) => (await fetch(service.url + path)).json();
    expect(await get("/readyz")).toMatchObject({ ready: true, checks: { store: false } });
    expect(Object.keys((await get("/openapi.json")).paths)).toEqual(["/echo"]);
  });

  it("requires a token for its metrics unless the caller is on this machine", async () => {
    const other = await host(secrets, { host: "127.0.0.2", port: 0 });
    const status = async (url, headers = {}) => (await fetch(url, { headers })).status;
    const viewer = { authorization: `Bearer ${tokens.viewer}` };
    for (const path of ["/metrics", "/openapi.json"]) {
      expect(await status(service.url + path)).toBe(200);
      expect(await status(service.url + path, { "x-forwarded-for": "192.0.2.1" })).toBe(401);
      expect(await status(other.url + path)).toBe(401);
      expect(await status(other.url + path, viewer)).toBe(200);
    }
    expect(await status(`${other.url}/readyz`)).toBe(200);
    await other.stop();
  });

  it("reads a secret from a file", async () => {
    const file = join(folder.path, "tokens");
    writeFileSync(file, `first:viewer:${tokens.viewer}\nsecond:operator:${tokens.all}\n`);
    const other = await host({ SURGEGATE_TOKENS_FILE: file });
    expect(await echo(tokens.all, '{"count":1}', other.url)).toMatchObject({ name: "second" });
    await other.stop();
  });

  it("drops a token that is removed from its file, even if another line is broken", async () => {
    const file = join(folder.path, "changing-tokens");
    writeFileSync(file, `first:operator:${tokens.operator}\nsecond:operator:${tokens.all}\n`);
    const other = await host({ SURGEGATE_TOKENS_FILE: file });
    const names = () =>
      Promise.all(
        [tokens.operator, tokens.all, tokens.viewer].map(
          async (token) => (await echo(token, '{"count":1}', other.url)).name,
        ),
      );
    expect(await names()).toEqual(["first", "second", undefined]);
    writeFileSync(file, `second:operator:${tokens.all}\nbroken\nthird:operator:${tokens.viewer}\n`);
    await expect.poll(names).toEqual([undefined, "second", "third"]);
    await other.stop();
  });

  it("refuses a malformed token list without repeating it", async () => {
    const error = await host({ SURGEGATE_TOKENS: "a:admin:hunter2" }).catch((thrown) => thrown);
    expect(error.message).toMatch(/^entry 1 of SURGEGATE_TOKENS/);
    expect(error.message).not.toContain("hunter2");
  });

  it("refuses a token that two callers share", async () => {
    const SURGEGATE_TOKENS = `shop:checkout:${tokens.all},kei:finance:${tokens.all}`;
    await expect(host({ SURGEGATE_TOKENS })).rejects.toThrow("has the same secret as kei");
  });

  it("says that its port is taken", async () => {
    const address = { host: "127.0.0.1", port: Number(new URL(service.url).port) };
    await expect(host(secrets, address)).rejects.toThrow("the port is already in use");
  });
});
