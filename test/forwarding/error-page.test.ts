import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { managerOf } from "../../envoy-filter/testing/edits.ts";
import { withPass } from "../../envoy-filter/testing/passes.ts";
import { freePort, urlOf } from "../../tools/programs/ports.ts";
import { send } from "../support/http.ts";
import { startEdgeAndEnvoy } from "./site.ts";

const BROWSER = { accept: "text/html,application/xhtml+xml,*/*;q=0.8" };
const RETRIES = "location.reload()";

const config = {
  limits: { perPass: { perSecond: 0.01, burst: 1 } },
  edge: { errorTexts: { de: { unavailableHeading: "Keine Antwort: 100% <leider>" } } },
};

function handle(request, response) {
  if (request.url.endsWith("/breaks")) return request.socket.destroy();
  const [, status = "200", type = "text/plain"] = /\/own-(\d+)-(.*)/.exec(request.url) ?? [];
  return response.writeHead(Number(status), { "content-type": type }).end("no healthy upstream");
}

let site, withoutBackend;
beforeAll(async () => {
  site = await startEdgeAndEnvoy(config, { handle });
  withoutBackend = await startEdgeAndEnvoy({ ...config, backend: urlOf(await freePort()) });
});
afterAll(() => Promise.all([site.stop(), withoutBackend.stop()]));

function expectPage({ status, headers, body }, expectedStatus, ...texts) {
  expect([status, headers["content-type"]]).toEqual([expectedStatus, "text/html; charset=utf-8"]);
  expect(headers["cache-control"]).toContain("no-store");
  for (const text of texts) expect(body).toContain(text);
}

describe.each(["edge", "envoy"])("a request to the %s", (part) => {
  const ask = (at, target, headers = {}, method = "GET") =>
    send(at[part].url, target, { method, headers });

  it("that is shed gets a page that retries, or JSON for a program", async () => {
    const pass = withPass();
    await ask(site, "/sale/item", pass);
    expectPage(await ask(site, "/sale/item", { ...pass, ...BROWSER }), 429, "very busy", RETRIES);
    expect(await ask(site, "/sale/item", pass)).toMatchObject({
      status: 429,
      headers: { "content-type": "application/problem+json" },
      body: { code: "over_pass_limit" },
    });
  });

  it.each(["/sale/item", "/pay/1", "/about"])(
    "for %s gets a page or JSON while the backend is down",
    async (target) => {
      const page = await ask(withoutBackend, target, { ...withPass(), ...BROWSER });
      expectPage(page, 503, "isn’t answering", RETRIES);
      expect(await ask(withoutBackend, target, withPass())).toMatchObject({
        status: 503,
        body: { status: 503, code: "backend_unreachable" },
      });
    },
  );

  it("that posts a form learns whether it can have arrived, and is not repeated", async () => {
    const notSent = await ask(withoutBackend, "/pay/1", BROWSER, "POST");
    expectPage(notSent, 503, "was not sent");
    const maybeSent = await ask(site, "/pay/breaks", BROWSER, "POST");
    expectPage(maybeSent, 503, "can’t tell whether");
    expect(notSent.body + maybeSent.body).not.toMatch(/reload\(|refresh/);
  });

  it.each([
    ["ja", "ja"],
    ["ja-JP,en;q=0.9,ja;q=0.8", "ja"],
    ["sv-SE, sv;q=0.9, ja;q=0.8, en;q=0.7", "ja"],
    ["sv,de;q=0.9,ja;q=0.8", "de"],
    ["en-US,en;q=0.9,ja;q=0.8", "en"],
    ["jam,sv", "en"],
  ])("that accepts %s gets the page in %s", async (accepted, language) => {
    const { body } = await ask(withoutBackend, "/pay/1", {
      ...BROWSER,
      "accept-language": accepted,
    });
    const heading = { ja: "応答がありません", en: "answering", de: "100% &#60;leider&#62;" }[
      language
    ];
    expect(body).toContain(`<html lang="${language}">`);
    expect(body).toContain(heading);
  });

  it.each([
    [503, "text/plain"],
    [429, "application/xml"],
    [403, "text/html"],
    [500, "text/html"],
  ])("gets the app's own %i as it is", async (status, type) => {
    const answer = await ask(site, `/sale/own-${status}-${type}`, { ...withPass(), ...BROWSER });
    expect(answer).toMatchObject({
      status,
      headers: { "content-type": type },
      body: "no healthy upstream",
    });
  });
});

describe("a browser gets a page", () => {
  it("when it reaches a gated path of Envoy without a pass", async () => {
    expectPage(
      await send(site.envoy.url, "/Sale/item", { headers: BROWSER }),
      403,
      "confirm your turn",
    );
  });

  it("that does not retry, for an address that can never work", async () => {
    const page = await send(site.edge.url, "/.surgegate/nothing", { headers: BROWSER });
    expectPage(page, 404, "can’t open this page");
    expect(page.body).not.toMatch(/reload\(|refresh/);
  });

  it("when Envoy refuses the Worker's pass, lacks our local replies, or is down", async () => {
    await using broken = await startEdgeAndEnvoy(
      { backend: urlOf(await freePort()) },
      {
        edgeSecrets: { SURGEGATE_PASS_KEYS: `other:${"k".repeat(40)}` },
        edit: (bootstrap) => delete managerOf(bootstrap).local_reply_config,
      },
    );
    const visit = (target, method?) => send(broken.edge.url, target, { method, headers: BROWSER });
    const refused = await visit("/sale/item");
    expectPage(refused, 403, "confirm your turn", RETRIES);
    expect(refused.headers["set-cookie"][0], "the visitor keeps the admission").toContain(
      "surgegate_pass_sale=",
    );
    expectPage(await visit("/pay/1"), 503, "isn’t answering", RETRIES);

    await broken.envoy.stop("SIGKILL");
    expectPage(await visit("/pay/1"), 502, "isn’t answering", RETRIES);
    expectPage(await visit("/pay/1", "POST"), 502, "can’t tell whether");
    expect((await send(broken.edge.url, "/pay/1")).body.code).toBe("origin_unreachable");
  });
});
