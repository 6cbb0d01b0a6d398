import { once } from "node:events";
import { connect } from "node:net";
import { json } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { send } from "../../test/support/http.ts";
import { startOrigin, startSite, withPass, withTicket } from "../testing/site.ts";

const APP = "https://app.example";

/** Cloudflare's siteverify as documented: a token works once, and a retry with its key is safe. */
function mockSiteverify() {
  const keysByToken = new Map();
  return async (request, response) => {
    const { secret, response: token, idempotency_key: key } = await json(request);
    const answer = (body) => response.end(JSON.stringify(body));
    const fail = (code) => answer({ success: false, "error-codes": [code] });
    const [kind, hostname = "127.0.0.1", action = "surgegate-join"] = token.split(",");
    const isFirstTry = !keysByToken.has(token);
    if (isFirstTry) keysByToken.set(token, key);
    if (secret !== "turnstile-secret") return fail("invalid-input-secret");
    if (kind === "down" || (kind === "hiccup" && isFirstTry)) return fail("internal-error");
    if (kind === "forged") return fail("invalid-input-response");
    if (keysByToken.get(token) !== key) return fail("timeout-or-duplicate");
    return answer({ success: true, hostname, action, "error-codes": [] });
  };
}

let site;
let cloudflare;
beforeAll(async () => {
  cloudflare = await startOrigin({ siteverify: mockSiteverify() });
  const rooms = {
    ...Object.fromEntries(
      ["first", "many", "cut", "form", "cors", "holder", "notice", "polls"].map((name) => [
        name,
        {},
      ]),
    ),
    limited: { joinsPerAddress: { perSecond: 0.001, burst: 2 } },
    checked: { turnstile: { siteKey: "site-key" } },
    soon: { schedule: { opensAt: new Date(Date.now() + 3_600_000).toISOString() } },
    over: { schedule: { endsAt: "2020-01-01T09:00:00+09:00" }, afterEnd: "closed" },
  };
  const env = {
    SURGEGATE_TURNSTILE_SECRET: "turnstile-secret",
    SURGEGATE_TURNSTILE_URL: `${cloudflare.url}/siteverify`,
  };
  site = await startSite({ rooms, edge: { corsOrigins: [APP] } }, { env });
});
afterAll(() => Promise.all([site.stop(), cloudflare.stop()]));

describe("joining", () => {
  it("goes from position 1 to a pass, by cookie", async () => {
    const room = site.room("first");
    const { status, headers, body } = await room.post("tickets");
    expect(status).toBe(200);
    expect(body).toMatchObject({
      state: "waiting",
      position: 1,
      etaSeconds: 1,
      retryAfterSeconds: 1,
    });
    expect(headers).toMatchObject({ "surgegate-ticket": body.ticket, "cache-control": "no-store" });

    const cookie = headers["set-cookie"][0].split(";")[0];
    await expect.poll(async () => (await room.post("pass", { cookie })).status).toBe(200);
    const { pass } = (await room.post("pass", { cookie })).body;
    expect((await site.get("/first/x", { cookie })).headers["surgegate-pass"]).toBe(pass);
  });

  it("answers polls that arrive together each with its own ticket, and no other", async () => {
    const room = site.room("polls");
    await room.setRate(0);
    const tickets = (await room.joinMany(20)).map(({ ticket }) => ticket);
    const poll = (ticket) =>
      site.get(room.path("status"), { cookie: `surgegate_ticket_polls=${ticket}` });
    const answers = await Promise.all(tickets.map(poll));
    expect(answers.map(({ headers }) => headers["surgegate-ticket"])).toEqual(tickets);
    expect(answers.map(({ body }) => body.ticket)).toEqual(tickets);
    const { status, headers } = await site.get(room.path("texts"));
    expect([status, headers["surgegate-ticket"]]).toEqual([200, undefined]);
  });

  it("sends a pass holder in, whatever their ticket says, and gives them no place", async () => {
    const room = site.room("holder");
    await room.setRate(0);
    const { ticket } = await room.join();
    await room.command("reset");
    expect(await room.status(ticket)).toMatchObject({ state: "lapsed", reset: true });
    await room.setRate(50);
    let pass;
    await expect.poll(async () => (pass = await room.enter())).toBeDefined();
    await room.setRate(0);

    const headers = { ...withTicket(ticket), ...withPass(pass), cookie: "surgegate_cookies=1" };
    const answers = [
      await room.post("tickets", headers),
      await room.post("pass", headers),
      await site.get(room.path("status"), headers),
    ];
    for (const answer of answers) {
      expect(answer).toMatchObject({ status: 200, body: { state: "called" } });
    }
    expect((await room.post("tickets?return=/holder/x", headers)).status).toBe(303);
    expect((await room.report()).totals.joined).toBe(1);
  });

  it("numbers a crowd without gaps, in few calls, and answers polls without the room", async () => {
    const room = site.room("many");
    await room.command("pause");
    const startedAtMs = performance.now();
    const elapsedMs = () => performance.now() - startedAtMs;
    const joined = await room.joinMany(300);
    const positions = joined.map(({ position }) => position).toSorted((a, b) => a - b);
    expect(positions).toEqual(Array.from({ length: 300 }, (_, index) => index + 1));
    const { calls } = await room.report();
    expect(calls).toBeLessThan(2 + elapsedMs() / 19);

    const polled = await Promise.all(joined.map(({ ticket }) => room.status(ticket)));
    expect(polled).toEqual(joined);
    expect(polled[0]).toMatchObject({ state: "paused", etaSeconds: null });
    expect((await room.report()).calls - calls).toBeLessThan(5 + elapsedMs() / 200);
  });

  it("answers a batch whose first request was cut off", async () => {
    const room = site.room("cut");
    for (let round = 0; round < 10; round++) {
      const leader = connect(Number(new URL(site.url).port), "127.0.0.1");
      await once(leader, "connect");
      await room.join();
      await new Promise((sent) =>
        leader.write(`POST ${room.path("tickets")} HTTP/1.1\r\nHost: a\r\n\r\n`, sent),
      );
      const followers = room.joinMany(5);
      await site.get("/.surgegate/nothing");
      leader.resetAndDestroy();
      for (const { ticket } of await followers) expect(ticket).toBeTypeOf("string");
    }
  });

  it("limits the joins of an address or a /64, and spares loopback and those who hold a ticket", async () => {
    const room = site.room("limited");
    await room.setRate(0);
    const from = (address, ticket?) =>
      room.post("tickets", { "cf-connecting-ip": address, ...withTicket(ticket) });
    const { ticket } = (await from("2001:db8::1")).body;
    await from("2001:DB8:0:0:1::2");
    expect(await from("2001:db8::3")).toMatchObject({
      status: 429,
      body: { code: "too_many_joins" },
    });
    const others = [
      from("2001:db8::3", ticket),
      from("2001:db8:0:1::1"),
      ...Array(3)
        .fill("127.0.0.1")
        .map((it) => from(it)),
    ];
    expect((await Promise.all(others)).map(({ status }) => status)).toEqual(Array(5).fill(200));
  });

  it("gives a countdown and no position before the opening, and no ticket after the end", async () => {
    const early = await site.room("soon").join();
    expect(early).toMatchObject({ state: "waiting", ticket: expect.any(String), position: null });
    expect(early.opensInSeconds).toBeGreaterThan(3000);
    await site.room("soon").command("reset");
    const withOldTicket = await site.get("/soon/x", withTicket(early.ticket));
    expect(withOldTicket.body).toMatchObject({ state: "waiting", ticket: null });
    expect(await site.room("over").join()).toMatchObject({ state: "ended", ticket: null });
    expect((await site.get("/over/x")).body.state).toBe("ended");
  });

  it.each([
    ["POST", "/.surgegate/rooms/constructor/tickets", 404, "unknown_room"],
    ["GET", "/.surgegate/rooms/first/tickets", 405, "method_not_allowed"],
    ["GET", "/.surgegate/rooms/first/status", 400, "no_ticket"],
    ["GET", "/.surgegate/rooms/first/events", 400, "no_ticket"],
    ["GET", "/.surgegate/rooms/first/socket", 426, "upgrade_required"],
    ["GET", "/.surgegate/rooms/%zz/status", 404, "unknown_room"],
    ["GET", "/.surgegate/rooms/f%69rst/st%61tus?a=/b", 400, "no_ticket"],
    ["GET", "/.surgegate/rooms/first/status/", 404, "not_found"],
    ["GET", "/.surgegate/rooms/first/constructor", 404, "not_found"],
    ["GET", "/.surgegate/", 404, "not_found"],
  ])("answers %s %s with %i", async (method, target, status, code) => {
    expect((await send(site.url, target, { method })).body).toMatchObject({ status, code });
  });
});

describe("Turnstile", () => {
  const joinWith = async (token) =>
    (await site.room("checked").post("tickets", { "surgegate-turnstile": token })).body;

  it.each([
    ["", "turnstile_required"],
    ["x".repeat(2049), "turnstile_required"],
    ["forged", "turnstile_failed"],
    ["good,other.example", "turnstile_failed"],
    ["good,127.0.0.1,login", "turnstile_failed"],
    ["down", "turnstile_unreachable"],
  ])("refuses bad token %# as $1", async (token, code) => {
    expect((await joinWith(token)).code).toBe(code);
    expect((await site.room("checked").report()).totals.joined).toBe(0);
  });

  it("takes a token once, and asks nothing more of a ticket holder", async () => {
    const { ticket } = await joinWith("good");
    expect((await joinWith("good")).code).toBe("turnstile_failed");
    expect((await site.room("checked").join(ticket)).ticket).toBe(ticket);
    expect((await joinWith("hiccup")).ticket).toBeTypeOf("string");
  });
});

describe("the form", () => {
  const post = (returnTo, headers = { cookie: "surgegate_cookies=1" }) =>
    site.room("form").post(`tickets?return=${encodeURIComponent(returnTo)}`, headers);

  it("takes no place for a browser that keeps no cookies, and says why", async () => {
    expect((await post("/form/x", {})).body).toContain('data-scene="cookies"');
    expect((await site.room("form").report()).totals.joined).toBe(0);
  });

  it.each(["https://a.example", "@a.example", ".a.example", "javascript:x", ""])(
    "refuses to return to %j",
    async (to) => {
      expect((await post(to)).body.code).toBe("bad_return");
    },
  );

  it.each(["/form/x?a=1", "//a.example", "/\\a.example", "/\t/a.example", "/x\r\nA: b"])(
    "stays on the site for %j",
    async (to) => {
      const { status, headers } = await post(to);
      expect([status, new URL(headers.location).origin]).toEqual([303, site.url]);
    },
  );
});

describe("CORS", () => {
  it("lets a configured origin preflight, and read refusals, tickets and passes", async () => {
    const asking = {
      origin: APP,
      "access-control-request-method": "PUT",
      "access-control-request-headers": "surgegate-pass",
    };
    for (const target of ["/cors/x", site.room("cors").path("status")]) {
      expect(await send(site.url, target, { method: "OPTIONS", headers: asking })).toMatchObject({
        status: 204,
        headers: {
          "access-control-allow-origin": APP,
          "access-control-allow-headers": "surgegate-pass",
        },
      });
    }
    const walkedIn = await site.get("/cors/x", { origin: APP });
    expect(walkedIn.headers["access-control-expose-headers"]).toContain("Surgegate-Pass");
    await site.room("cors").setRate(0);
    for (const { headers } of [
      await site.get("/cors/x", { origin: APP }),
      await site.room("cors").post("tickets", { origin: APP }),
    ]) {
      expect(headers).toMatchObject({ "access-control-allow-origin": APP, vary: "Origin" });
    }
  });

  it("refuses a join from any other page", async () => {
    const { body, headers } = await site
      .room("cors")
      .post("tickets", { origin: "https://other.example" });
    expect([body.code, headers["access-control-allow-origin"]]).toEqual([
      "foreign_origin",
      undefined,
    ]);
  });
});
