// A deploy restarts the isolate, which then knows only the deployed settings until the room answers.
import { decodeJwt } from "jose";
import { afterAll, beforeAll, expect, it } from "vitest";
import { roomControlPath } from "../../contracts/messages/room.ts";
import { mintPass } from "../../envoy-filter/testing/passes.ts";
import { secrets, tokens } from "../../test/support/fixtures.ts";
import { send } from "../../test/support/http.ts";
import { startSite, withPass, withTicket } from "../testing/site.ts";
import { sentSettingsOf } from "../testing/sqlite.ts";

const early = { schedule: { opensAt: "2999-01-01T00:00:00Z" } };
const office = (address) => ({ ...early, bypass: { addresses: [address] } });
const from = (address) => ({ "cf-connecting-ip": address });

let site;
beforeAll(async () => {
  const rooms = {
    removed: office("203.0.113.1"),
    added: early,
    renewed: {},
    refused: {},
    daily: {},
    closing: early,
  };
  site = await startSite({ rooms });
  await sendSettings("removed", sentSettingsOf(early));
  await sendSettings("added", sentSettingsOf(office("203.0.113.2")));
  await sendSettings("renewed", sentSettingsOf({ passTtl: "40m", renewUpTo: "2h" }));
  await site.redeploy();
});
afterAll(() => site.stop());

function sendSettings(room, json, token = secrets.SURGEGATE_CONTROL_KEY) {
  const headers = { authorization: `Bearer ${token}` };
  return send(site.url, roomControlPath(room, "settings"), { method: "POST", headers, json });
}

it("applies an edited bypass to a new isolate's first request", async () => {
  expect((await site.get("/added/item", from("203.0.113.2"))).status).toBe(200);
});

it("stops a removed address from bypassing", async () => {
  // On a slow machine the room may miss the half second that the first request gives it.
  await expect
    .poll(async () => (await site.get("/removed/item", from("203.0.113.1"))).status)
    .toBe(429);
});

it("renews by the edited terms in an isolate that serves only pass holders", async () => {
  const now = Math.floor(Date.now() / 1000);
  const pass = mintPass({ room: "renewed", iat: now - 3500, exp: now + 60 });
  const secondsLeft = async () => {
    const { headers } = await site.get("/renewed/item", withPass(pass));
    return decodeJwt(headers["surgegate-pass"]).exp - now;
  };
  await expect.poll(secondsLeft).toBeGreaterThanOrEqual(40 * 60);
});

it("ends the stream of an uninvited ticket when its room becomes invite-only", async () => {
  const room = site.room("closing");
  const headers = withTicket((await room.join()).ticket);
  const stream = await fetch(site.url + room.path("events"), { headers });
  await sendSettings("closing", sentSettingsOf({ ...early, inviteOnly: true }));
  expect(await stream.text()).toContain('"state":"waiting"');
  for (const call of ["status", "events"]) {
    expect((await site.get(room.path(call), headers)).body.code).toBe("invite_required");
  }
});

it("works out a repeat in a time zone on workerd", async () => {
  const times = { opensAt: "2020-01-01T10:00:00+01:00", endsAt: "2020-01-01T10:00:01+01:00" };
  const schedule = { ...times, repeat: "daily", timeZone: "Europe/Berlin" };
  const { body } = await sendSettings("daily", sentSettingsOf({ schedule }));
  expect(body.endsAtMs).toBeGreaterThan(body.nowMs);
  expect(new Date(body.endsAtMs).toLocaleTimeString("de", { timeZone: "Europe/Berlin" })).toBe(
    "10:00:01",
  );
});

it("refuses malformed or oversized settings, and an operator's token", async () => {
  const good = sentSettingsOf({ maxActive: 5 });
  const statusFor = async (...args) => (await sendSettings("refused", ...args)).status;
  const repeat = { everyDays: 0, timeZone: "UTC", countdownMs: 1 };
  const schedule = { opensAtMs: 0, endsAtMs: 1, repeat };
  for (const rules of [{ passTtlMs: "1m" }, { bypass: {} }, { lanes: null }, { schedule }]) {
    expect(await statusFor({ ...good, rules: { ...good.rules, ...rules } })).toBe(400);
  }
  expect(await statusFor({ ...good, page: { title: "x".repeat(1e6), texts: {} } })).toBe(413);
  expect(await statusFor(good, tokens.operator)).toBe(403);
  expect((await site.room("refused").report()).active).toBeNull();
});
