import jwt from "jsonwebtoken";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { createInvite, inviteLink } from "../../client/invites.ts";
import { createWaitingFetch } from "../../client/waiting-room/fetch.ts";
import { secrets } from "../../test/support/fixtures.ts";
import { send } from "../../test/support/http.ts";
import { startSite, withTicket } from "../testing/site.ts";

const SECRET = "招待の鍵-0123456789-0123456789-0123456789";
const keys = `new:${SECRET},${secrets.SURGEGATE_INVITE_KEYS}`;
const HTML = { accept: "text/html" };
const inAnHour = () => Math.floor(Date.now() / 1000) + 3600;

/** Mints with a stock library, as an operator's backend would. */
function mint(claims = {}, { secret = SECRET, ...options } = {}) {
  const all = { aud: "sale", sub: crypto.randomUUID(), exp: inAnHour(), ...claims };
  return jwt.sign(JSON.parse(JSON.stringify(all)), secret, { keyid: "new", ...options });
}
const withInvite = (invite) => ({ "surgegate-invite": invite });
const cookiesOf = ({ headers }) => ({
  cookie: [...new Set([headers["set-cookie"] ?? []].flat().map((it) => it.split(";")[0]))].join(
    "; ",
  ),
});

let site, sale, vip;
beforeAll(async () => {
  const lanes = { members: { share: "30%" } };
  const rooms = {
    sale: { lanes },
    vip: { inviteOnly: true },
    calm: {},
    long: { lanes },
    crowded: {},
  };
  const routes = [
    { path: "/static/*", class: "open" },
    { path: "/pay/*", class: "core" },
    ...Object.keys(rooms).map((room) => ({ path: `/${room}/*`, class: "browse", room })),
  ];
  site = await startSite({ rooms, routes }, { env: { SURGEGATE_INVITE_KEYS: keys } });
  [sale, vip] = [site.room("sale"), site.room("vip")];
  await sale.setRate(0);
  await sale.joinMany(3);
  await vip.setRate(1000);
});
afterAll(() => site.stop());

describe("an invite in the header", () => {
  it("gives one account one place in its lane, however many join at once", async () => {
    const joins = Array.from({ length: 20 }, (_, index) =>
      sale.post("tickets", withInvite(mint({ sub: "kim", lane: "members", jti: `${index}` }))),
    );
    const places = (await Promise.all(joins)).map(({ body }) => `${body.lane} ${body.position}`);
    expect(new Set(places)).toEqual(new Set(["members 1"]));
    expect((await sale.report()).lanes.members.joined).toBe(1);
  });

  it("moves someone who already waits in the main lane to their own", async () => {
    const { ticket, lane } = await sale.join();
    const headers = (claims) => ({ ...withTicket(ticket), ...withInvite(mint(claims)) });
    expect(lane).toBe("main");
    expect((await sale.post("tickets", headers({}))).body.ticket).toBe(ticket);
    expect((await sale.post("tickets", headers({ lane: "members" }))).body.lane).toBe("members");
  });

  it("does not move someone to a lane in which they would wait far longer", async () => {
    const long = site.room("long");
    await long.setRate(0);
    const { ticket } = await long.join();
    const member = () => withInvite(mint({ aud: "long", lane: "members" }));
    await Promise.all(Array.from({ length: 40 }, () => long.post("tickets", member())));
    const { body } = await long.post("tickets", { ...withTicket(ticket), ...member() });
    expect(body).toMatchObject({ ticket, lane: "main", position: 1 });
  });

  it("is not called expired to someone who joined with it in time", async () => {
    const { ticket } = (await sale.post("tickets", withInvite(mint({ lane: "members" })))).body;
    const headers = { ...withTicket(ticket), ...withInvite(mint({ exp: 1000 })) };
    for (const path of [sale.path("status"), "/sale/a"]) {
      const { body } = await site.get(path, headers);
      expect(body).toMatchObject({ state: "waiting", lane: "members" });
      expect(body).not.toHaveProperty("inviteRefused");
    }
    expect((await site.get("/sale/a", { ...HTML, ...headers })).body).not.toContain("has expired");
  });

  it("gives one account one pass while nobody waits, and is kept from the backend", async () => {
    const headers = withInvite(mint({ aud: ["other", "vip"] }));
    const answers = await Promise.all([1, 2, 3].map(() => site.get("/vip/a", headers)));
    const ids = answers.map((it) => jwt.decode(it.headers["surgegate-pass"]).jti);
    expect(new Set(ids).size).toBe(1);
    expect(site.origin.seen.at(-1).headers).not.toHaveProperty("surgegate-invite");
  });

  it("lets one invite in from 8 networks at most", async () => {
    const invite = withInvite(mint({ aud: "vip" }));
    const visit = (index) =>
      site.get("/vip/a", { ...invite, "cf-connecting-ip": `198.18.${index}.1` });
    const answers = await Promise.all(Array.from({ length: 9 }, (_, index) => visit(index)));
    expect(answers.filter(({ status }) => status === 200)).toHaveLength(8);
  });
});

describe.each([
  ["forged", "invalid", "is not valid.", (aud) => mint({ aud }, { secret: "x".repeat(32) })],
  [
    "unsigned",
    "invalid",
    "is not valid.",
    (aud) => mint({ aud }, { secret: "", algorithm: "none" }),
  ],
  ["HS512", "invalid", "is not valid.", (aud) => mint({ aud }, { algorithm: "HS512" })],
  ["unknown key's", "invalid", "is not valid.", (aud) => mint({ aud }, { keyid: "other" })],
  ["cut", "invalid", "is not valid.", (aud) => mint({ aud }).slice(0, -5)],
  ["endless", "invalid", "is not valid.", (aud) => mint({ aud, exp: undefined })],
  ["nameless", "invalid", "is not valid.", (aud) => mint({ aud, sub: "" })],
  ["just expired", "expired", "has expired", (aud) => mint({ aud, exp: inAnHour() - 3601 })],
  ["long expired", "expired", "has expired", (aud) => mint({ aud, exp: 1000 })],
  ["future", "early", "not valid yet", (aud) => mint({ aud, nbf: inAnHour() - 60 })],
  ["foreign", "foreign", "different event", () => mint({ aud: "calm", lane: "members" })],
])("a %s invite", (_, reason, words, invite) => {
  it("waits in the main lane, and is told why", async () => {
    const headers = withInvite(invite("sale"));
    expect((await site.get("/sale/a", headers)).body.inviteRefused).toBe(reason);
    const { body } = await sale.post("tickets", headers);
    expect(body).toMatchObject({ lane: "main", inviteRefused: reason });
  });

  it("opens no invite-only room, whose page says why", async () => {
    const headers = withInvite(invite("vip"));
    for (const answer of [await site.get("/vip/a", headers), await vip.post("tickets", headers)]) {
      expect(answer.body).toMatchObject({
        status: 403,
        code: "invite_required",
        inviteRefused: reason,
      });
    }
    const opened = await site.get(`/vip/a?surgegate_invite=${invite("vip")}`, HTML);
    const page = await site.get("/vip/a", { ...HTML, ...cookiesOf(opened) });
    expect(page.status).toBe(403);
    expect(/<p class="sg-link">([^<]*)/.exec(page.body)[1]).toContain(words);
  });
});

it("an invite-only room stores no ticket and calls no backend for the uninvited", async () => {
  const [before, seen] = [(await vip.report()).totals, site.origin.seen.length];
  for (let count = 0; count < 10; count++) {
    expect((await site.get("/vip/a")).status).toBe(403);
    expect((await vip.post("tickets")).status).toBe(403);
  }
  expect((await vip.report()).totals).toEqual(before);
  expect(site.origin.seen).toHaveLength(seen);
});

describe("an invite link", () => {
  it.each([
    ["/vip/a?surgegate_invite=T", "/vip/a"],
    ["/calm/a?x=a+b%20c&surgegate_invite=T&y", "/calm/a?x=a+b%20c&y"],
    ["/static/a?surgegate_invite=old&amp;surgegate_invite=T", "/static/a"],
    ["/calm/a?next=/b?c=1?surgegate_invite=T", "/calm/a?next=/b?c=1"],
    ["/pay/a?surgegate_invite=T", "/pay/a"],
    ["//elsewhere.example/?surgegate_invite=T", "//elsewhere.example/"],
    ["/.surgegate/invite/news?a=1&surgegate_invite=T", "/news?a=1"],
  ])("%s is redirected to %s, and the backend never sees the invite", async (target, rest) => {
    const invite = mint({ aud: "vip", sub: `${target}@shop.example` });
    const opened = await site.get(target.replace("=T", `=${invite}`), HTML);
    expect(opened).toMatchObject({ status: 302, headers: { location: site.url + rest } });
    expect((await site.get("/vip/a", { ...HTML, ...cookiesOf(opened) })).status).toBe(200);
    expect(JSON.stringify(site.origin.seen)).not.toContain(invite.split(".")[2]);
  });

  it("keeps the method of a POST, and leaves a parameter that only looks alike", async () => {
    const posted = await send(site.url, "/pay/a?surgegate_invite=x", { method: "POST" });
    expect(posted.status).toBe(307);
    expect((await site.get("/static/a?my_surgegate_invite=1")).status).toBe(200);
  });

  it("that is bad does not displace a good one", async () => {
    const good = cookiesOf(await site.get(`/vip/a?surgegate_invite=${mint({ aud: "vip" })}`));
    const bad = cookiesOf(await site.get("/vip/a?surgegate_invite=x", good));
    const cookie = `${good.cookie}; ${bad.cookie}`;
    expect((await site.get("/vip/a", { cookie })).status).toBe(200);
  });
});

describe("the link to another device", () => {
  const linkOf = async (ticket) =>
    (await site.get(`${sale.path("transfer")}?return=/sale/a`, withTicket(ticket))).body.url;
  const open = (link, headers = {}) => site.get(link.slice(site.url.length), headers);

  it("gives it the same place, and is no ticket itself", async () => {
    const { ticket, position } = await sale.join();
    const link = await linkOf(ticket);
    const opened = await open(link);
    expect(opened.headers.location).toBe(`${site.url}/sale/a`);
    expect((await site.get(sale.path("status"), cookiesOf(opened))).body.position).toBe(position);
    expect((await sale.status(new URL(link).searchParams.get("code"))).code).toBe("no_ticket");
  });

  it("does not replace a better place", async () => {
    const [better, worse] = [await sale.join(), await sale.join()];
    const opened = await open(await linkOf(worse.ticket), withTicket(better.ticket));
    expect(cookiesOf(opened).cookie).toBe("");
  });

  it("does not put someone in the overflow lane while the line stands still", async () => {
    const crowded = site.room("crowded");
    await crowded.setRate(0);
    const hoard = () => crowded.post("tickets", { "cf-connecting-ip": "198.18.0.1" });
    const hoarded = await Promise.all(Array.from({ length: 25 }, hoard));
    const { ticket } = hoarded.find(({ body }) => body.lane === "overflow").body;
    const { url } = (await site.get(crowded.path("transfer"), withTicket(ticket))).body;
    const opened = await open(url, withTicket((await crowded.join()).ticket));
    expect(cookiesOf(opened).cookie).toBe("");
  });

  it("gives nothing once it has expired, and the page says so", async () => {
    const link = new URL(await linkOf((await sale.join()).ticket));
    const [keyid, secret] = secrets.SURGEGATE_PASS_KEYS.split(",")[0].split(":");
    const claims = { ...jwt.decode(link.searchParams.get("code")), exp: inAnHour() - 3601 };
    link.searchParams.set("code", jwt.sign(claims, secret, { keyid }));
    const cookies = cookiesOf(await open(link.href));
    expect(cookies.cookie).not.toContain("ticket");
    const page = await site.get("/sale/a", { ...HTML, ...cookies });
    expect(page.body).toContain('<p class="sg-link">That code has expired');
  });

  it("leads to no other site", async () => {
    const answer = await site.get(`${sale.path("continue")}?code=x&return=@elsewhere.example`);
    expect(answer.body.code).toBe("bad_return");
  });
});

describe("the client package", () => {
  const expiresAt = new Date(Date.now() + 3_600_000);

  it("mints what a stock library verifies", async () => {
    const invite = await createInvite({ keys, room: "vip", account: "佐藤", lane: "a", expiresAt });
    expect(jwt.verify(invite, SECRET)).toMatchObject({ aud: "vip", sub: "佐藤", lane: "a" });
    expect(inviteLink("https://a.example/?q=a%20b#top", "T")).toBe(
      "https://a.example/?q=a%20b&surgegate_invite=T#top",
    );
    await expect(
      createInvite({ keys: undefined, room: "a", account: "b", expiresAt }),
    ).rejects.toThrow("keys must be");
  });

  it("enters an invite-only room with an invite, and says why it cannot with a bad one", async () => {
    const invite = () => createInvite({ keys, room: "vip", account: "app", expiresAt });
    const url = `${site.url}/vip/a`;
    expect((await createWaitingFetch({ invite })(url)).status).toBe(200);
    expect((await createWaitingFetch()(url)).status).toBe(403);
    await expect(createWaitingFetch({ invite: "x" })(url)).rejects.toMatchObject({
      code: "invite_required",
    });
  });
});

it("removing a key ends its invites, also those whose links were opened", async () => {
  const opened = await site.get(`/vip/a?surgegate_invite=${mint({ aud: "vip" })}`);
  await site.redeploy({ SURGEGATE_INVITE_KEYS: secrets.SURGEGATE_INVITE_KEYS });
  expect((await site.get("/vip/a", cookiesOf(opened))).body.inviteRefused).toBe("invalid");
});
