import { once } from "node:events";
import { get } from "node:http";
import { createInterface } from "node:readline";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { startSite, withTicket } from "../testing/site.ts";
import { hubName, TICKETS_PER_HUB } from "./hub-name.ts";

const MAX_CONNECTIONS = 6;

const transports = {
  async socket(url, ticket, connection) {
    const socket = new WebSocket(url, { headers: withTicket(ticket) });
    socket.onmessage = ({ data }) => connection.received.push(JSON.parse(data));
    // The close event waits for the TCP connection, which workerd keeps for 10 s after its close frame.
    Object.defineProperty(connection, "isClosed", {
      get: () => socket.readyState > WebSocket.OPEN,
    });
    connection.close = () => socket.close();
    await Promise.race([once(socket, "open"), once(socket, "error")]);
    expect(socket.extensions).toBe("");
    return socket.readyState === WebSocket.OPEN;
  },
  async events(url, ticket, connection) {
    const request = get(url, { headers: withTicket(ticket), agent: false });
    const [response] = await once(request, "response");
    createInterface(response)
      .on(
        "line",
        (line) => line.startsWith("data:") && connection.received.push(JSON.parse(line.slice(5))),
      )
      .on("error", () => {})
      .on("close", () => (connection.isClosed = true));
    connection.close = () => request.destroy();
    return response.statusCode === 200;
  },
};

describe.each(Object.keys(transports))("%s", (transport) => {
  let site;
  beforeAll(async () => {
    const rooms = { turn: { claimWindow: "2s" }, news: {}, full: {} };
    site = await startSite(
      { rooms },
      { env: { SURGEGATE_MAX_CONNECTIONS: String(MAX_CONNECTIONS) } },
    );
  });
  afterAll(() => site.stop());

  async function open(room, ticket) {
    const connection = { received: [], isClosed: false, last: () => connection.received.at(-1) };
    const isOpen = await transports[transport](site.url + room.path(transport), ticket, connection);
    return isOpen ? connection : undefined;
  }

  it("follows a ticket until it lapses, then closes", async () => {
    const room = site.room("turn");
    await room.setRate(0);
    const joined = await room.join();
    const connection = await open(room, joined.ticket);
    await expect.poll(connection.last).toEqual(joined);
    await room.setRate(10);
    await expect.poll(() => connection.isClosed).toBe(true);
    expect(connection.last().state).toBe("lapsed");
  });

  it("sends someone far back a status only when the room changes", async () => {
    const room = site.room("news");
    await room.setRate(0);
    await room.joinMany(300);
    const startedAtMs = performance.now();
    const far = await open(room, (await room.join()).ticket);
    await expect.poll(far.last).toMatchObject({ position: 301, retryAfterSeconds: 30 });
    await room.setRate(0, { campaignClosed: true });
    await expect.poll(far.last).toMatchObject({ campaignClosed: true });
    await room.command("reset");
    await expect.poll(() => far.isClosed).toBe(true);
    expect(far.last().state).toBe("lapsed");
    expect(far.received.length).toBeLessThanOrEqual(3 + (performance.now() - startedAtMs) / 29_000);
  });

  it("sends those past the limit to polling, until others leave", async () => {
    const room = site.room("full");
    await room.setRate(0);
    const [late, ...others] = await room.joinMany(MAX_CONNECTIONS + 1);
    const connections = {};
    for (const { ticket } of others) {
      await expect.poll(async () => (connections[ticket] = await open(room, ticket))).toBeDefined();
    }
    expect(await open(room, late.ticket)).toBeUndefined();
    expect((await site.get(room.path("events"), withTicket(late.ticket))).body.code).toBe(
      "use_polling",
    );
    expect((await room.status(late.ticket)).state).toBe("waiting");

    for (const connection of Object.values(connections)) connection.close();
    await expect.poll(() => open(room, late.ticket)).toBeDefined();
  });
});

it("spreads a long line over as many hubs as it needs, and a short one over one", () => {
  const sizes = new Map();
  for (let number = 1; number <= 600_000; number++) {
    const name = hubName("sale", { number, joinedAtPosition: number });
    sizes.set(name, (sizes.get(name) ?? 0) + 1);
  }
  expect([...sizes.values()][0]).toBe(400);
  expect(Math.max(...sizes.values())).toBeLessThanOrEqual(TICKETS_PER_HUB);
});

it("leaves a socket's extensions to the runtime on Cloudflare", async () => {
  const env = { SURGEGATE_PLATFORM: "cloudflare" };
  await using site = await startSite({ rooms: { sale: {} } }, { env });
  const room = site.room("sale");
  await room.command("pause");
  const { ticket } = await room.join();
  const socket = new WebSocket(site.url + room.path("socket"), { headers: withTicket(ticket) });
  const [{ data }] = await once(socket, "message");
  socket.close();
  expect(socket.extensions).toContain("permessage-deflate");
  expect(JSON.parse(data)).toMatchObject({ state: "paused" });
});
