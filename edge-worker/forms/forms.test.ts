import { buffer } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { secrets } from "../../test/support/fixtures.ts";
import { startSite } from "../testing/site.ts";

const URLENCODED = "application/x-www-form-urlencoded";
const MULTIPART = "multipart/form-data; boundary=b0undary";
const CARD = "4242424242424242";
const LIMIT = 512 * 1024;

const SHIFTED_CLOCK = `
  import { env as probeEnv } from "cloudflare:workers";
  const trueNow = Date.now;
  Date.now = () => trueNow() + Number(probeEnv.SHIFT_MS ?? 0);`;

const multipart = (disposition) =>
  `--b0undary\r\nContent-Disposition: form-data; ${disposition}\r\n\r\n\r\n--b0undary--\r\n`;

let site, room, received;
beforeAll(async () => {
  const order = async (request, response) => {
    received.push({ target: request.url, headers: request.headers, body: await buffer(request) });
    response.end("Thank you");
  };
  site = await startSite(
    { rooms: { sale: {} } },
    { handlers: { order, "order?a=1&a=%FF": order }, probe: SHIFTED_CLOCK },
  );
  room = site.room("sale");
});
afterAll(() => site.stop());

/** A browser with a cookie jar and no script, at a room whose line stands still. */
async function arrive() {
  received = [];
  await room.setRate(0);
  const jar = new Map();
  async function post(target, body, headers = {}) {
    const all = {
      accept: "text/html",
      "content-type": URLENCODED,
      origin: site.url,
      referer: `${site.url}/sale/basket?step=2`,
      "sec-fetch-site": "same-origin",
      cookie: [...jar.values()].join("; "),
      ...headers,
    };
    const sent = Object.entries(all).filter(([, value]) => value !== null);
    const response = await fetch(site.url + target, { method: "POST", body, headers: sent });
    for (const line of response.headers.getSetCookie())
      jar.set(line.split("=")[0], line.split(";")[0]);
    const html = await response.text();
    const sealed = /name="surgegate_form" value="([^"]+)"/.exec(html)?.[1];
    return { status: response.status, headers: response.headers, html, sealed };
  }
  const resend = (target, sealed, headers = {}) =>
    post(target, `surgegate_form=${sealed}\r\nsurgegate_no_script=\r\n`, {
      "content-type": "text/plain",
      referer: site.url + target,
      ...headers,
    });
  async function getPass() {
    await room.setRate(1000);
    const { ticket } = await room.join();
    let pass;
    await expect.poll(async () => (pass = await room.enter(ticket))).toBeDefined();
    jar.set("surgegate_pass_sale", `surgegate_pass_sale=${pass}`);
  }
  return { post, resend, getPass, jar };
}

describe("a form that is turned away", () => {
  it.each([
    ["bytes in no charset", URLENCODED, Buffer.from([0x61, 0x3d, 0x82, 0xa0, 0x0a, 0x0d, 0, 0xff])],
    ["no fields", URLENCODED, Buffer.alloc(0)],
    ["plain text", "text/plain", Buffer.from("a=b\r\n")],
    ["an empty file field", MULTIPART, Buffer.from(multipart('name="photo"; filename=""'))],
    ["the largest size", URLENCODED, Buffer.alloc(LIMIT, "a")],
  ])("reaches the backend as it was first sent: %s", async (_, type, body) => {
    const { post, resend, getPass } = await arrive();
    const target = "/sale/order?a=1&a=%FF";
    const page = await post(target, body, { "content-type": type });
    expect([page.status, page.headers.get("cache-control")]).toEqual([429, "no-store"]);
    await getPass();
    expect((await resend(target, page.sealed)).html).toBe("Thank you");
    expect(received).toHaveLength(1);
    expect(received[0].body.equals(body)).toBe(true);
    expect(received[0]).toMatchObject({
      target,
      headers: {
        "content-type": type,
        "content-length": String(body.length),
        origin: site.url,
        referer: `${site.url}/sale/basket?step=2`,
      },
    });
  });

  it("is in neither the page nor a cookie in a form that can be read", async () => {
    const { post, jar } = await arrive();
    const { html, sealed } = await post("/sale/order", `card=${CARD}`);
    const decoded = Buffer.from(sealed.split(".").at(-1), "base64url").toString("latin1");
    expect(html + decoded + [...jar.values()].join()).not.toContain(CARD);
  });

  it("is sent once, however many copies come at once or later", async () => {
    const { post, resend, getPass } = await arrive();
    const tabs = [await post("/sale/order", "n=1"), await post("/sale/order", "n=1")];
    await getPass();
    const copies = [...tabs, ...tabs].map(({ sealed }) => resend("/sale/order", sealed));
    const answers = await Promise.all([...copies, post("/sale/order", "n=1")]);
    expect(answers.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([
      200, 409, 409, 409, 409,
    ]);

    await site.redeploy();
    const refusal = await post("/sale/order", "n=1");
    expect(refusal.html).toContain("This form has been sent");
    expect(received).toHaveLength(1);
    expect((await post("/sale/order", "n=2")).status).toBe(200);
    expect((await resend("/sale/order", refusal.sealed)).status).toBe(200);
    expect(received.map(({ body }) => String(body))).toEqual(["n=1", "n=2", "n=1"]);
  });

  it("keeps an Origin of null and a missing Referer, for the app to judge", async () => {
    const { post, resend, getPass } = await arrive();
    const { sealed } = await post("/sale/order", "n=1", { origin: "null", referer: null });
    await getPass();
    await resend("/sale/order", sealed);
    expect([received[0].headers.origin, received[0].headers.referer]).toEqual(["null", undefined]);
  });

  it("is still sent after a new key is put first, and after the gate is switched off", async () => {
    const { post, resend } = await arrive();
    const { sealed } = await post("/sale/order", "n=1");
    const SURGEGATE_PASS_KEYS = `next:${"n".repeat(32)},${secrets.SURGEGATE_PASS_KEYS}`;
    await site.redeploy({ SURGEGATE_PASS_KEYS, SURGEGATE_MODE: "off" });
    await resend("/sale/order", sealed);
    await site.redeploy();
    expect(received.map(({ body }) => String(body))).toEqual(["n=1"]);
  });

  it.each([
    ["a file", multipart('name="photo"; filename="me.png"'), MULTIPART],
    ["one byte too many", "a".repeat(LIMIT + 1), URLENCODED],
  ])("is not kept with %s, and the page leads back to it", async (_, body, type) => {
    const { post } = await arrive();
    const { html, sealed } = await post("/sale/order", body, { "content-type": type });
    expect(sealed).toBeUndefined();
    expect(html).toMatch(/data-field="form">[^<]*can’t keep a file or a very large form/);
    expect(html).toContain('href="/sale/basket?step=2">Back to the form');
  });

  it.each([
    [23, 1],
    [25, 0],
  ])("after %i hours in the page, is sent %i times", async (hours, times) => {
    const { post, resend } = await arrive();
    const { sealed } = await post("/sale/order", "n=1");
    await site.redeploy({ SHIFT_MS: String(hours * 3_600_000), SURGEGATE_MODE: "off" });
    await resend("/sale/order", sealed);
    await site.redeploy();
    expect(received).toHaveLength(times);
  });

  it("stays JSON for an app", async () => {
    const { post } = await arrive();
    for (const headers of [{ accept: "*/*" }, { "content-type": "application/json" }]) {
      expect(JSON.parse((await post("/sale/order", "{}", headers)).html).code).toBe("waiting_room");
    }
  });
});

describe("the app's defence against forged requests", () => {
  const FOREIGN = [
    { origin: "https://other.example", "sec-fetch-site": "cross-site" },
    { origin: "http://127.0.0.1:1", "sec-fetch-site": "same-site" },
    { origin: "null", "sec-fetch-site": "cross-site" },
    { origin: "https://other.example", "sec-fetch-site": "same-origin" },
    { "sec-fetch-site": "cross-site" },
    { "sec-fetch-site": "none" },
    { origin: "https://other.example", "sec-fetch-site": null },
    { origin: "null", "sec-fetch-site": null },
    { origin: null, "sec-fetch-site": null },
  ];

  it.each(FOREIGN)("holds, as no form is kept or resent with %j", async (headers) => {
    const { post, resend, getPass } = await arrive();
    const foreign = await post("/sale/order", "n=1", headers);
    expect([foreign.status, foreign.sealed]).toEqual([429, undefined]);
    expect(foreign.html).toContain('href="/">Go to the site');

    const { sealed } = await post("/sale/order", "n=1");
    expect((await resend("/sale/order", sealed, headers)).sealed).toBeUndefined();
    await getPass();
    expect((await resend("/sale/order", sealed, headers)).sealed).toBeUndefined();
    expect(received).toEqual([]);
  });

  it("goes by Origin alone where a browser sends no Sec-Fetch-Site", async () => {
    const { post } = await arrive();
    const headers = { "sec-fetch-site": null };
    expect((await post("/sale/order", "n=1", headers)).sealed).toBeDefined();
    const origin = site.url.replace("http", "https");
    expect((await post("/sale/order", "n=1", { ...headers, origin })).sealed).toBeUndefined();
  });

  it("holds, as a kept form cannot be altered or moved to another URL", async () => {
    const { post, resend, getPass } = await arrive();
    const { sealed } = await post("/sale/other", "n=1");
    const own = (await post("/sale/order", "n=1")).sealed;
    await getPass();
    for (const bad of [sealed, `${own.slice(0, -8)}AAAAAAAA`, "sale:x", `${own}!`]) {
      expect((await resend("/sale/order", bad)).html).toMatch(
        /data-field="form">[^<]*For your safety/,
      );
    }
    expect(received).toEqual([]);
  });

  it("holds, as no link or action of the page leads to another host", async () => {
    const { post } = await arrive();
    const referer = `${site.url}//other.example/x`;
    const { html } = await post("/sale/order", "a".repeat(LIMIT + 1), { referer });
    const [, link] = /class="sg-back" href="([^"]+)"/.exec(html);
    expect(new URL(link, site.url).href).toBe(referer);
  });
});
