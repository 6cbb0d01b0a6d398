// In workerd, a probe records the tickets that reach the room as seen.
import { get } from "node:http";
import { afterAll, beforeAll, expect, it } from "vitest";
import { startSite, withTicket } from "../testing/site.ts";

const probe = `
const probedSightings = [];
const realFetch = worker_default.fetch;
worker_default.fetch = (request, env, context) =>
  request.url.endsWith("/probe") ? Response.json(probedSightings) : realFetch(request, env, context);
const realExchange = RoomObject.prototype.exchange;
RoomObject.prototype.exchange = function (caller, operations, ...rest) {
  for (const { kind, lane = "main", numbers } of operations) {
    if (kind === "seen") probedSightings.push(...numbers.map((number) => lane + " " + number));
  }
  return realExchange.call(this, caller, operations, ...rest);
};`;

let site;
beforeAll(async () => {
  site = await startSite({ rooms: { sale: {} } }, { probe });
});
afterAll(() => site.stop());

const sightings = async () => (await site.get("/probe")).body;

it("hears of polls, streams, sockets and page loads, with no later request to carry the news", async () => {
  const room = site.room("sale");
  await room.setRate(0);
  const statuses = [];
  while (statuses.length < 26)
    statuses.push((await room.post("tickets", { "cf-connecting-ip": "192.0.2.1" })).body);
  expect(statuses.at(-1)).toMatchObject({ lane: "overflow", position: 5 });
  await expect.poll(sightings).toHaveLength(26);

  const [polled, gated, browsing, streamed, socketed] = statuses
    .slice(21)
    .map(({ ticket }) => ticket);
  await room.status(polled);
  await room.enter(gated);
  await site.get("/about", { accept: "text/html", cookie: `surgegate_ticket_sale=${browsing}` });
  const stream = get(site.url + room.path("events"), {
    headers: withTicket(streamed),
    agent: false,
  }).on("error", () => {});
  const socket = new WebSocket(site.url + room.path("socket"), { headers: withTicket(socketed) });
  await expect
    .poll(async () =>
      [...new Set((await sightings()).slice(26))].toSorted((a, b) => a.localeCompare(b)),
    )
    .toEqual([1, 2, 3, 4, 5].map((number) => `overflow ${number}`));
  stream.destroy();
  socket.close();
});
