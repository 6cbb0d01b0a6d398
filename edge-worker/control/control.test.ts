import { afterAll, beforeAll, expect, it } from "vitest";
import {
  MAX_NOTICE_LENGTH,
  roomCommandSchema,
  roomControlPath,
  roomRateSchema,
} from "../../contracts/messages/room.ts";
import { secrets, tokens } from "../../test/support/fixtures.ts";
import { apiOf } from "../../test/support/http.ts";
import { startSite, withPass } from "../testing/site.ts";
import { parseCommand } from "./commands.ts";

let site;
beforeAll(async () => {
  site = await startSite({ rooms: { sale: {}, other: {} } });
});
afterAll(() => site.stop());

const post = (token, call, body) =>
  apiOf(site.url, token).post(roomControlPath("other", call), body);
const rate = { admitPerSecond: 2.5, validForMs: 5000, fallbackPerSecond: 1, mode: "enforce" };

it.each([
  ["nobody", "", 401],
  ["a wrong key", "x".repeat(secrets.SURGEGATE_CONTROL_KEY.length), 401],
  ["a viewer", tokens.viewer, 403],
  ["a checkout", tokens.checkout, 403],
  ["an operator", tokens.operator, 200],
  ["the admitter", secrets.SURGEGATE_CONTROL_KEY, 200],
])("answers %s with the right status", async (_, token, status) => {
  expect((await post(token, "commands", { action: "resume" })).status).toBe(status);
  expect((await post(token, "rate", rate)).status).toBe(status);
});

it("refuses a bad or large body", async () => {
  expect((await post(tokens.operator, "commands", undefined)).status).toBe(400);
  expect((await post(tokens.operator, "rate", { ...rate, admitPerSecond: -1 })).status).toBe(400);
  expect((await post(tokens.operator, "commands", { text: "x".repeat(9000) })).status).toBe(413);
});

it("parses commands as their schemas do", () => {
  const longest = "x".repeat(MAX_NOTICE_LENGTH);
  const values = [
    undefined,
    null,
    -1,
    0,
    1.5,
    2 ** 53,
    Infinity,
    "1",
    true,
    "off",
    "reset",
    "notice",
    longest,
    `${longest}x`,
    {},
  ];
  const variants = (body) => [
    ...values,
    ...Object.keys(body).flatMap((key) => values.map((value) => ({ ...body, [key]: value }))),
  ];
  for (const body of variants({ ...rate, campaignClosed: true })) {
    const { data } = roomRateSchema.safeParse(body);
    expect(parseCommand("rate", body)).toEqual(data && { action: "rate", ...data });
  }
  for (const body of variants({ action: "notice", text: "hello" })) {
    expect(parseCommand("commands", body)).toEqual(roomCommandSchema.safeParse(body).data);
  }
});

it("pauses, posts notices and resets one room, and pollers hear at their next poll", async () => {
  const room = site.room("sale");
  const pass = await room.enter();
  await room.command("pause");
  const { ticket } = await room.join();
  await room.notice("Back at noon");
  await room.setRate(5, { campaignClosed: true });
  expect(await room.status(ticket)).toMatchObject({
    state: "paused",
    notice: "Back at noon",
    campaignClosed: true,
  });
  expect(await site.room("other").report()).toMatchObject({ state: "open", campaignClosed: false });

  expect(await room.command("reset")).toMatchObject({ state: "paused", waiting: 0 });
  expect((await room.status(ticket)).state).toBe("lapsed");
  expect((await site.get("/sale/x", withPass(pass))).status).toBe(200);
});
