import { describe, expect, it } from "vitest";
import { parseScript } from "../script/parse.ts";
import { parseRecording, scriptOf, scriptText } from "./recording.ts";

const SITE = "https://shop.example";
const pairs = (object) => Object.entries(object).map(([name, value]) => ({ name, value }));

/** One entry of a HAR file. `sent` is the request's body, and `text` the answer's. */
function entry(request, options = {}) {
  const {
    headers = {},
    sent,
    sentType,
    status = 200,
    type = "text/html",
    text,
    answerHeaders = {},
    ...rest
  } = options;
  const [method, url] = request.split(" ");
  const postData = sent && {
    mimeType: sentType ?? "application/x-www-form-urlencoded",
    text: sent,
  };
  return {
    time: 50,
    request: { method, url: new URL(url, SITE).href, headers: pairs(headers), postData },
    response: { status, headers: pairs(answerHeaders), content: { mimeType: type, text } },
    ...rest,
  };
}

const json = (value) => ({ sent: JSON.stringify(value), sentType: "application/json" });
const answersJson = (value) => ({ type: "application/json", text: JSON.stringify(value) });
const redirect = (Location) => ({ status: 302, answerHeaders: { Location } });

function record(entries, options = {}) {
  const dated = entries.map((it, index) => ({
    startedDateTime: new Date(index * 60).toJSON(),
    ...it,
  }));
  return parseRecording("visit.har", JSON.stringify({ log: { entries: dated } }), {
    environment: {},
    ...options,
  });
}

const stepsOf = async (entries, options?) =>
  (await record(entries, options)).steps.map(({ written }) => written);
const pathsOf = async (entries, options?) =>
  (await stepsOf(entries, options)).map(({ path }) => path);

describe("which requests become steps", () => {
  it("leaves out other hosts, static files, the line, and what the browser did by itself", async () => {
    const { steps, notes } = await record([
      entry("GET /sale", { status: 429 }),
      entry("POST /.surgegate/rooms/sale/tickets"),
      entry("GET /sale"),
      entry("GET /app.css?v=2", { status: 304, type: "x-unknown" }),
      entry("GET /thumbnails/7", { type: "image/webp" }),
      entry("GET /bundle", { type: "text/plain", _resourceType: "script" }),
      entry("GET /next", { headers: { "Sec-Purpose": "prefetch" } }),
      entry("POST /beacon", { _resourceType: "ping" }),
      entry("GET /stock", { type: "text/event-stream" }),
      entry("GET /cancelled", { status: 0 }),
      entry("GET data:text/html,hello"),
      entry("GET https://ads.example/frame"),
      entry("GET https://ads.example/frame2"),
      entry("POST https://shop.example:8443/track"),
      entry("GET /api/cart?a=1&b", answersJson({})),
    ]);
    expect(steps.map(({ written, location }) => [written.path, location])).toEqual([
      ["/sale", "visit.har entry 3"],
      ["/api/cart?a=1&b", "visit.har entry 15"],
    ]);
    expect(notes).toContain("Left out the requests to ads.example, shop.example:8443.");
  });

  it("takes the site in --url if it was recorded, and else the one that showed most pages", async () => {
    const entries = [
      entry("GET https://search.example/?q=teapot", { pageref: "1" }),
      entry("GET http://shop.example/a", { pageref: "2", ...redirect(`${SITE}/a`) }),
      entry("GET /a", { pageref: "2" }),
      entry("GET /b", { pageref: "3" }),
    ];
    expect(await pathsOf(entries, { url: "http://127.0.0.1:1" })).toEqual(["/a", "/b"]);
    expect(await pathsOf(entries, { url: "https://search.example/" })).toEqual(["/?q=teapot"]);
  });

  it("joins redirects to their request, but stops at one that leaves the site", async () => {
    const steps = await stepsOf([
      entry("POST /orders", { sent: "item=7", ...redirect("/orders/1042/#top") }),
      entry("GET /orders/1042/", { status: 304 }),
      entry("POST /orders/1042/pay", redirect("https://bank.example/pay")),
      entry("GET https://bank.example/pay", redirect(`${SITE}/thanks`)),
      entry("GET /thanks"),
    ]);
    expect(steps).toMatchObject([
      {
        path: "/orders",
        expect: undefined,
        expectPath: "/orders/*/",
        save: { id: { url: expect.any(String) } },
      },
      { path: "/orders/{{id}}/pay", expect: 302 },
      { path: "/thanks" },
    ]);
    expect(new RegExp(steps[0].save.id.url).exec("/orders/77/?new")[1]).toBe("77");
  });

  it("orders requests by time, and keeps pauses up to 30 s", async () => {
    const at = (seconds) => ({ startedDateTime: `2027-03-01T10:${seconds}.000+09:00`, time: 500 });
    const steps = await stepsOf([
      entry("GET /b", at("00:03")),
      entry("GET /a", at("00:00")),
      entry("GET /c", at("09:00")),
    ]);
    expect(steps.map(({ path, think }) => [path, think])).toEqual([
      ["/a", "2.5s"],
      ["/b", "30s"],
      ["/c", undefined],
    ]);
  });
});

describe("values of the recorded session", () => {
  const TOKEN = "k7Qp2VxN9sLm4RtY";
  const input = { input: "authenticity_token", form: "/cart" };
  const meta = { css: 'meta[name="csrf-token"]', attribute: "content" };
  const inForm = { sent: `authenticity_token=${TOKEN}` };
  const inHeader = (name) => ({ headers: { [name]: TOKEN } });
  const hiddenInput = `<input type=hidden name=authenticity_token value=${TOKEN}>`;

  it.each([
    ["a hidden input", { text: hiddenInput }, inForm, input],
    ["a page that was not saved", {}, inForm, input],
    [
      "a meta tag",
      { text: `<meta name="csrf-token" content="${TOKEN}">` },
      inHeader("X-Anything"),
      meta,
    ],
    ["Rails's meta tag, unsaved", {}, inHeader("X-CSRF-Token"), meta],
    ["Django's cookie, unsaved", {}, inHeader("X-CSRFToken"), { cookie: "csrftoken" }],
    [
      "Firefox's joined cookies",
      { answerHeaders: { "Set-Cookie": `a=1\nguard=${TOKEN}; Path=/` } },
      inHeader("X-Guard"),
      { cookie: "guard" },
    ],
    ["a header", { answerHeaders: { Nonce: TOKEN } }, inHeader("Nonce"), { header: "nonce" }],
    [
      "JSON",
      answersJson({ data: [{ jwt: TOKEN }] }),
      { headers: { Authorization: `Bearer ${TOKEN}` } },
      { json: "data.0.jwt" },
    ],
    [
      "a script",
      { text: `<script>var wp={"nonce":"${TOKEN}"}</script>` },
      inHeader("X-WP-Nonce"),
      { pattern: expect.stringContaining('nonce":"') },
    ],
  ])("takes a fresh token from %s", async (_, answer, request, source) => {
    const recording = await record([entry("GET /", answer), entry("POST /cart", request)]);
    const [[name, saved]] = Object.entries(recording.steps[0].written.save);
    expect(saved).toEqual(source);
    expect(JSON.stringify(recording.steps[1])).toContain(`{{${name}}}`);
    expect(scriptText(recording)).not.toContain(TOKEN);
    expect(recording.secrets.size).toBe(0);
  });

  it("takes the id of what an earlier request created, and leaves an equal number alone", async () => {
    const steps = await stepsOf([
      entry("POST /api/carts", answersJson({ id: 2 })),
      entry("PUT /api/carts/2", {
        ...json({ quantity: 2 }),
        headers: { "Idempotency-Key": "1f2e" },
      }),
    ]);
    expect(steps[1]).toMatchObject({
      path: "/api/carts/{{id}}",
      json: { quantity: 2 },
      headers: { "idempotency-key": "{{uuid}}" },
    });
  });

  it("leaves out cookies, credentials and tokens that no answer supplied, and says so", async () => {
    const headers = {
      ":authority": "shop.example",
      Cookie: "sid=1",
      "Surgegate-Pass": "p",
      Authorization: "Basic eA==",
      "X-WP-Nonce": TOKEN,
      "HX-Request": "true",
    };
    const { steps, notes } = await record([entry("POST /cart", { headers })]);
    expect(steps[0].written.headers).toEqual({ "hx-request": "true" });
    expect(notes.join()).toMatch(/set REHEARSE_AUTHORIZATION.*Left out the token x-wp-nonce/);

    const [withVariable] = await stepsOf([entry("POST /cart", { headers })], {
      environment: { REHEARSE_AUTHORIZATION: "x" },
    });
    expect(withVariable.headers.authorization).toBe("{{env.REHEARSE_AUTHORIZATION}}");
  });

  it("saves a script that holds no secret, and that reads back as the same steps", async () => {
    const recording = await record([
      entry("GET /password-reset/MQ/SECRET0123456789abcdef/?api_key=SECRET1&q=a+b"),
      entry("POST /login", {
        sent: `user%5Bpassword%5D=SECRET2&author=Ann&zip=01234&note={{x}}&tag=a&tag=b&next=${SITE}/sale`,
      }),
      entry(
        "POST /api/login;jsessionid=SECRET5",
        json({ user: { pwd: "SECRET3", remember: true } }),
      ),
      entry("POST /soap", {
        sent: "<password>SECRET4</password>",
        sentType: "text/xml",
        headers: { "Content-Type": "text/xml" },
      }),
    ]);
    const text = scriptText(recording);
    expect(text + recording.notes.join()).not.toContain("SECRET");
    expect(recording.steps[1].written.form).toEqual({
      "user[password]": "{{env.REHEARSE_USER_PASSWORD}}",
      author: "Ann",
      zip: "01234",
      note: "\\{{x}}",
      tag: ["a", "b"],
      next: "{{origin}}/sale",
    });

    const played = scriptOf(recording, { REHEARSE_API_KEY: "mine" });
    expect(played.environment).toMatchObject({
      REHEARSE_USER_PASSWORD: "SECRET2",
      REHEARSE_API_KEY: "mine",
    });
    const withoutLocations = ({ steps }) => steps.map((step) => ({ ...step, location: "" }));
    expect(withoutLocations(parseScript("visit.yaml", text, played.environment))).toEqual(
      withoutLocations(played),
    );
  });

  it("never plays a recorded card", async () => {
    const recording = await record([
      entry("POST /pay", { sent: "number=4242+4242+4242+4242&cvc=123" }),
    ]);
    expect(() => scriptOf(recording, {})).toThrow(
      "set REHEARSE_NUMBER and REHEARSE_CVC to those of a test card",
    );
    expect(scriptText(recording)).not.toMatch(/4242|123/);
  });

  it("reads a multipart form as Firefox saves it, without its files", async () => {
    const part = (disposition, value) =>
      `--b\r\nContent-Disposition: form-data; ${disposition}\r\n\r\n${value}\r\n`;
    const sentType = "multipart/form-data; boundary=b";
    const sent = `Content-Type: ${sentType}\r\n\r\n${part('name="quantity"', 2)}${part('name="photo"; filename="a.png"', "")}--b--\r\n`;
    const { steps, notes } = await record([entry("POST /cart", { sent, sentType })]);
    expect(steps[0].written.multipart).toEqual({ quantity: "2" });
    expect(notes).toContain("Left out the files that entry 1 uploads.");
  });
});

it.each([
  ['{"log": {"entries": [\n{"password": "SECRET"', /^visit.har:2:22 is not valid JSON; [^"]*$/],
  ['{"log": SECRET}', /^visit.har is not valid JSON; [^"]*$/],
  ['{"log": {}}', "log.entries: missing"],
  ['{"log": {"entries": []}}', "no answered request"],
])("refuses %s without quoting it", async (text, message) => {
  await expect(parseRecording("visit.har", text, { environment: {} })).rejects.toThrow(message);
});
