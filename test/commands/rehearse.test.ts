import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, it, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { bind } from "../../service/http/listen.ts";
import { surgegate } from "../support/cli.ts";
import { scratchFolder } from "../support/fixtures.ts";
import { saleRoutes, startTestStack } from "../support/stack.ts";

/** A site whose `answer` gives `[status, headers, body]`, and that remembers its requests. */
async function startSite(answer = () => [200]) {
  const seen = [];
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    void text(request).then((body) => {
      const line = `${request.method} ${request.url}`;
      seen.push({ line, headers: request.headers, body });
      const [status, headers, content] = answer(line, seen.length);
      response.writeHead(status, headers).end(content);
    });
  });
  const port = await bind(server, { host: "127.0.0.1", port: 0 });
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${port}`, seen, lines: () => seen.map(({ line }) => line) };
}

/** With the default seed, the first visitor comes just before this time is up. */
const ONE_VISITOR = ["--rate", "10", "--duration", "89ms"];

async function rehearse(url, args, files = {}, env = {}) {
  using folder = scratchFolder();
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(folder.path, name), stringify(content));
  return await surgegate(["rehearse", "--url", url, ...ONE_VISITOR, ...args], {
    cwd: folder.path,
    env,
  });
}

const play = (url, steps, args = [], env = {}) =>
  rehearse(url, ["--script", "visit.yaml", ...args], { "visit.yaml": { steps } }, env);

describe("without a script", () => {
  const routes = [{ path: "/items/*/reviews", class: "browse", room: "sale" }, ...saleRoutes];
  const config = { "surgegate.yaml": { routes, rooms: { sale: {} } } };
  const quick = ["--pages", "1", "--visit", "10ms", "--core-rate", "100"];

  it("POSTs to no route by itself", async () => {
    const site = await startSite();
    expect((await rehearse(site.url, quick, config)).exitCode).toBe(0);
    expect(site.lines()).toEqual(["GET /sale/"]);
  });

  it("POSTs to the paths that it is given", async () => {
    const site = await startSite();
    const { stdout } = await rehearse(
      site.url,
      [...quick, "--checkout", "/buy", "--core", "/charge", "--json"],
      config,
    );
    expect(new Set(site.lines())).toEqual(new Set(["GET /sale/", "POST /buy", "POST /charge"]));
    expect(JSON.parse(stdout)).toMatchObject({ completed: 1, purchases: 1, failures: {} });
  });

  it("exits 1 when the checkout fails, although the visitor got in", async () => {
    const site = await startSite((line) => [
      line === "POST /buy" ? 500 : 200,
      { "retry-after": "0.01" },
    ]);
    const { exitCode, stderr } = await rehearse(site.url, [...quick, "--checkout", "/buy"], config);
    expect(stderr).toContain("Failed: 1 of 1 visits: POST /buy answered 500.");
    expect(exitCode).toBe(1);
  });

  it("exits 1 when no visit is completed in time", async () => {
    const site = await startSite();
    const { exitCode, stderr } = await rehearse(site.url, [
      "--page",
      "/",
      "--visit",
      "1h",
      "--drain",
      "1s",
    ]);
    expect(stderr).toContain("no visit was completed");
    expect(exitCode).toBe(1);
  });
});

describe("a script", () => {
  it("sends the values of earlier answers, each encoded for its place", async () => {
    const page = `<meta name="csrf-token" content="m&amp;1"><b id="total"> 24 </b>
      <form action="/other"><input name="token" value="wrong"></form>
      <form action="/cart"><input name="token" value="a+b/c"></form><script>nonce = "n1"</script>`;
    const site = await startSite((line) => {
      if (line === "GET /")
        return [
          200,
          { "content-type": "text/html", "set-cookie": "xsrf=c%3D1", "x-next": "/next?a=1" },
          page,
        ];
      return [201, {}, '{"cart": {"ids": [7, 12345678901234567890]}}'];
    });
    const save = {
      input: { input: "token", form: "/cart" },
      meta: { css: "meta[name=csrf-token]", attribute: "content" },
      total: { css: "#total" },
      cookie: { cookie: "xsrf" },
      next: { header: "X-Next" },
      nonce: { pattern: 'nonce = "(\\w+)"' },
    };
    const run = await play(
      site.url,
      [
        { path: "/", save },
        {
          path: "/cart?t={{input}}",
          headers: { "X-Tokens": "{{meta}} {{cookie}} {{nonce}} {{total}} \\{{kept}}" },
          form: { token: "{{input}}", who: ["{{visitor}}", "{{env.WORD}}"] },
          expect: 201,
          save: { small: { json: "cart.ids[0]" }, large: { json: "cart.ids.1" } },
        },
        {
          method: "PUT",
          path: "{{next}}",
          json: { ids: ["{{small}}", "{{large}}"], note: "n{{env.WORD}}" },
        },
        { path: "/upload", multipart: { word: "{{env.WORD}}" } },
      ],
      [],
      { WORD: 'a"&b' },
    );

    expect(run.exitCode, run.stderr).toBe(0);
    const headers = {
      cookie: "xsrf=c%3D1",
      origin: site.url,
      referer: `${site.url}/`,
      "x-tokens": "m&1 c=1 n1 24 {{kept}}",
    };
    expect(site.seen.slice(1, 3)).toMatchObject([
      { line: "POST /cart?t=a%2Bb%2Fc", headers, body: "token=a%2Bb%2Fc&who=1&who=a%22%26b" },
      { line: "PUT /next?a=1", body: '{"ids":[7,12345678901234567890],"note":"na\\"&b"}' },
    ]);
    const upload = await new Response(site.seen[3].body, {
      headers: site.seen[3].headers,
    }).formData();
    expect([...upload]).toEqual([["word", 'a"&b']]);
  });

  it("gives each visitor their own cookies, and follows redirects as a browser does", async () => {
    const site = await startSite((line) => {
      const [, visitor] = /^POST \/in\/(\d)/.exec(line) ?? [];
      if (visitor)
        return [307, { location: `/again/${visitor}`, "set-cookie": `id=${visitor}; Path=/` }];
      return line.startsWith("POST") ? [302, { location: `/home/${line.at(-1)}` }] : [200];
    });
    const run = await play(
      site.url,
      [{ path: "/in/{{visitor}}", body: "x", expectPath: "/home/*" }],
      ["--duration", "300ms", "--json"],
    );
    expect(run.exitCode, run.stderr).toBe(0);
    const { arrived } = JSON.parse(run.stdout);
    const expected = Array.from({ length: arrived }, (_, index) => index + 1).flatMap((visitor) => [
      [`POST /in/${visitor}`, undefined, "x"],
      [`POST /again/${visitor}`, `id=${visitor}`, "x"],
      [`GET /home/${visitor}`, `id=${visitor}`, ""],
    ]);
    expect(arrived).toBeGreaterThan(1);
    expect(
      new Set(site.seen.map(({ line, headers, body }) => [line, headers.cookie, body])),
    ).toEqual(new Set(expected));
  });

  it.each([
    ["a redirect", [{ path: "/away" }], 1],
    ["an expected redirect", [{ path: "/away", expect: 302 }], 0],
    [
      "a saved address",
      [{ path: "/away", expect: 302, save: { to: { header: "location" } } }, { path: "{{to}}" }],
      1,
    ],
  ])("sends nothing to another host that %s names", async (_, steps, exitCode) => {
    const other = await startSite();
    const site = await startSite(() => [302, { location: `${other.url}/pay?secret=1` }]);
    const run = await play(site.url, steps);
    expect([other.seen, site.lines(), run.exitCode]).toEqual([[], ["GET /away"], exitCode]);
    expect(run.stderr.includes(`leads to ${other.url}, and only`)).toBe(exitCode === 1);
  });

  it.each([
    [
      "a POST that failed",
      { path: "/?key=1", body: "x" },
      [502],
      1,
      "visit.yaml:2 POST / answered 502, expected a 2xx status",
    ],
    [
      "a POST that was shed",
      { path: "/", body: "x" },
      [429, { "retry-after": "0.01" }],
      3,
      "answered 429",
    ],
    [
      "a GET that failed",
      { path: "/", expect: 200 },
      [502, { "retry-after": "0.01" }],
      3,
      "answered 502, expected 200",
    ],
    [
      "a loop of redirects",
      { path: "/" },
      [302, { location: "/" }],
      11,
      "redirected more than 10 times",
    ],
    [
      "a missing value",
      { path: "/", save: { a: { input: "b" } } },
      [200],
      1,
      'nothing to save as a at {"input":"b"}',
    ],
    [
      "the wrong page",
      { path: "/", expectPath: "/thanks" },
      [200],
      1,
      "ended at /, expected /thanks",
    ],
  ])("fails the visit for %s", async (_, step, answer, requests, message) => {
    const site = await startSite(() => answer);
    const { exitCode, stderr } = await play(site.url, [step, { path: "/never" }]);
    expect(stderr).toContain(message);
    expect([exitCode, site.seen.length]).toEqual([1, requests]);
  });

  it("waits in line in mid-visit, and sends each form once", async () => {
    const site = await startSite((line) =>
      line === "POST /login" ? [303, { location: "/sale/" }] : [200],
    );
    await using stack = await startTestStack({
      backend: site.url,
      routes: saleRoutes,
      rooms: { sale: {} },
    });
    await stack.admitter.post("/v1/rooms/sale/pause");
    await expect.poll(() => stack.visitors.enter("/sale/probe")).toBeUndefined();

    // These meet the line after a redirect, with a form, and with a call for JSON.
    const runs = [
      [{ path: "/login", body: "x" }],
      [{ path: "/about" }, { path: "/sale/checkout", form: { item: "1" } }],
      [{ path: "/sale/api", json: {} }],
    ].map((steps) => play(stack.urls.edge, steps, ["--json"]));
    await expect.poll(async () => (await stack.admitter.get("/v1/rooms/sale")).waiting).toBe(3);
    await stack.admitter.post("/v1/rooms/sale/resume");

    for (const { stdout } of await Promise.all(runs)) {
      expect(JSON.parse(stdout)).toMatchObject({
        admitted: 1,
        completed: 1,
        thrownOut: 0,
        requestsFailed: 0,
      });
    }
    const lines = site.lines().filter((line) => !line.includes("probe"));
    expect(lines.toSorted((a, b) => a.localeCompare(b))).toEqual([
      "GET /about",
      "GET /sale/",
      "POST /login",
      "POST /sale/api",
      "POST /sale/checkout",
    ]);
  });
});

it("saves a HAR file as a script, and overwrites nothing", async () => {
  using folder = scratchFolder();
  const postData = { mimeType: "application/x-www-form-urlencoded", text: "password=hunter2" };
  const request = { method: "POST", url: "https://shop.example/login", postData };
  const entries = [{ startedDateTime: "2027-03-01T10:00:00Z", request, response: { status: 200 } }];
  writeFileSync(join(folder.path, "visit.json"), `\uFEFF${JSON.stringify({ log: { entries } })}`);
  const save = () =>
    surgegate(["rehearse", "--script", "visit.json", "--save-script", "visit.yaml"], {
      cwd: folder.path,
    });

  expect((await save()).exitCode).toBe(0);
  expect(readFileSync(join(folder.path, "visit.yaml"), "utf8")).toContain(
    'password: "{{env.REHEARSE_PASSWORD}}"',
  );
  expect(await save()).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("already exists"),
  });
});
