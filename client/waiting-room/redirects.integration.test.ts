// The wrapper's tokens never follow a redirect to another origin, wherever the wrapper runs.
import { text } from "node:stream/consumers";
import { build } from "esbuild";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { startOrigin, startSite } from "../../edge-worker/testing/site.ts";
import { BROWSERS, useBrowser } from "../../test/support/browsers.ts";
import { createWaitingFetch } from "./fetch.ts";

const PAGES = ["same", "other", "cookieless"];

/** Allows everything, as a site that wants our headers would. */
function allowCors({ headers }, response) {
  response.setHeader("access-control-allow-origin", headers.origin ?? "*");
  response.setHeader(
    "access-control-allow-headers",
    headers["access-control-request-headers"] ?? "",
  );
  response.setHeader("access-control-allow-methods", "*");
  response.setHeader("access-control-expose-headers", "*");
}

/** `/STATUS/TARGET/redirect` redirects to a hex-encoded URL. `/echo` tells what it was sent. */
const handlers = {
  redirect(request, response) {
    allowCors(request, response);
    if (request.method === "OPTIONS") return response.end();
    const [status, target] = request.url.split("/").slice(-3);
    const location = Buffer.from(target, "hex").toString() || request.url;
    response.writeHead(Number(status), { location }).end();
  },
  async echo(request, response) {
    allowCors(request, response);
    const { method, headers } = request;
    const body = await text(request);
    response.end(JSON.stringify({ method, body, authorization: headers.authorization }));
  },
  hostile(request, response) {
    allowCors(request, response);
    response.setHeader("surgegate-end-pass", "1").end("{}");
  },
};

const via = (status, target) => `${status}/${Buffer.from(target).toString("hex")}/redirect`;

let site, app, elsewhere, wrapperScript;
beforeAll(async () => {
  [app, elsewhere] = await Promise.all([startOrigin(), startOrigin(handlers)]);
  const names = ["node", ...BROWSERS.flatMap((browser) => PAGES.map((it) => `${browser}-${it}`))];
  const rooms = Object.fromEntries(names.map((name) => [name, {}]));
  site = await startSite({ rooms, edge: { corsOrigins: [app.url] } }, { handlers });
  const { outputFiles } = await build({
    entryPoints: [`${import.meta.dirname}/fetch.ts`],
    bundle: true,
    write: false,
    globalName: "wrapper",
  });
  wrapperScript = outputFiles[0].text;
});
afterAll(() => Promise.all([site.stop(), app.stop(), elsewhere.stop()]));

/** Runs in Node or in a page, where `shopFetch` is a global. */
async function call([url, init]) {
  const response = await globalThis.shopFetch(url, init);
  const { status, redirected } = response;
  return { status, redirected, url: response.url, ...(await response.json()) };
}

/** `send` is the wrapper. Once it has waited, the line stands still, so only its pass gets it in. */
async function expectRedirectsFollowedSafely(roomName, send) {
  const room = site.room(roomName);
  const base = `${site.url}/${roomName}`;
  const [here, away] = [`${base}/echo`, `${elsewhere.url}/echo`];
  const post = { method: "POST", body: "order", headers: { authorization: "Bearer app" } };
  const seenBefore = elsewhere.seen.length;

  await room.setRate(0);
  const first = send(`${base}/${via(302, away)}`);
  await expect.poll(async () => (await room.report()).waiting).toBe(1);
  await room.setRate(100);
  expect(await first).toMatchObject({ status: 200, redirected: true, url: away });
  await room.setRate(0);

  const asGet = { method: "GET", body: "" };
  const asPost = { method: "POST", body: "order" };
  for (const [status, arrives] of [
    [302, asGet],
    [303, asGet],
    [307, asPost],
    [308, asPost],
  ]) {
    const followed = { status: 200, redirected: true, ...arrives };
    expect(await send(`${base}/${via(status, `/${roomName}/echo`)}`, post)).toEqual({
      ...followed,
      url: here,
      authorization: "Bearer app",
    });
    expect(await send(`${base}/${via(status, away)}`, post)).toEqual({ ...followed, url: away });
  }
  const twoSteps = `${base}/${via(301, `${base}/${via(302, away)}`)}`;
  expect(await send(twoSteps)).toMatchObject({ url: away });
  expect(await send(`${site.url}/ungated/${via(302, away)}`)).toMatchObject({ url: away });

  await send(`${base}/${via(302, `${elsewhere.url}/hostile`)}`);
  expect(await send(here)).toMatchObject({ status: 200, redirected: false });
  await expect(send(`${base}/${via(302, "")}`)).rejects.toThrow(/redirect|fetch/i);

  const headerNames = elsewhere.seen
    .slice(seenBefore)
    .flatMap(({ headers }) => Object.keys(headers));
  expect(headerNames.filter((name) => name.startsWith("surgegate"))).toEqual([]);
  expect((await room.report()).totals).toMatchObject({ joined: 1, admitted: 1, walkedIn: 0 });
}

describe("in Node", () => {
  it("follows redirects, and takes the pass along only within its origin", async () => {
    globalThis.shopFetch = createWaitingFetch();
    await expectRedirectsFollowedSafely("node", (...args) => call(args));

    const moved = `${site.url}/node/${via(302, "/about")}`;
    expect((await globalThis.shopFetch(moved, { redirect: "manual" })).status).toBe(302);
    await expect(globalThis.shopFetch(moved, { redirect: "error" })).rejects.toThrow(TypeError);
  });

  it("keeps the ticket from a redirect, and from a join URL on another origin", async () => {
    const refusal = { code: "waiting_room", join: `${elsewhere.url}/line/tickets` };
    const leaving = new AbortController();
    const seenBefore = elsewhere.seen.length;
    const shop = await startOrigin({
      item: (_, response) =>
        response
          .writeHead(429, { "content-type": "application/problem+json" })
          .end(JSON.stringify(refusal)),
      tickets: (_, response) =>
        response.end('{"state":"waiting","ticket":"t","retryAfterSeconds":0}'),
      status: (_, response) => response.writeHead(307, { location: `${elsewhere.url}/echo` }).end(),
    });
    const waiting = createWaitingFetch()(`${shop.url}/item`, leaving).catch(() => undefined);
    await expect.poll(() => elsewhere.seen.length).toBeGreaterThan(seenBefore);
    leaving.abort();
    await waiting;
    await shop.stop();

    expect(shop.seen[2].headers["surgegate-ticket"]).toBe("t");
    expect(elsewhere.seen[seenBefore].target).toBe("/echo");
    expect(elsewhere.seen[seenBefore].headers["surgegate-ticket"]).toBeUndefined();
  });
});

describe.each(BROWSERS)("in %s", (browser) => {
  const newPage = useBrowser(browser);

  it.each([
    ["a page of the shop's origin", "same"],
    ["a page of another origin", "other"],
    ["a page that sends no cookies", "cookieless"],
  ])("follows redirects from %s, and keeps the pass to its origin", async (_, kind) => {
    const page = await newPage();
    await page.goto(`${kind === "other" ? app.url : site.url}/about`);
    await page.addScriptTag({
      content: `${wrapperScript}; globalThis.shopFetch = wrapper.createWaitingFetch();`,
    });
    const credentials = kind === "cookieless" ? "omit" : "same-origin";
    await expectRedirectsFollowedSafely(`${browser}-${kind}`, (url, init) =>
      page.evaluate(call, [url, { ...init, credentials }]),
    );
  });
});
