// During a deploy or a rollback, Workers of two versions call Durable Objects of either.
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { liveSettingsOf } from "../../contracts/live-settings.ts";
import { roomControlPath } from "../../contracts/messages/room.ts";
import { roomAt, startOrigin, withPass, withTicket } from "../../edge-worker/testing/site.ts";
import { loadedConfig, secrets } from "../support/fixtures.ts";
import { send } from "../support/http.ts";
import { RELEASES } from "./fixture.ts";
import { MIXED_CONFIG, startMixedEdge, workersOf } from "./mixed-edge.ts";

const VERSIONS = ["old", "new"];
const mixes = RELEASES.flatMap((release) =>
  VERSIONS.flatMap((room) => VERSIONS.map((others) => ({ release, room, others }))),
);

describe.each(mixes)("with $release as old: $room room, $others shards and hubs", (mix) => {
  let origin, edge;
  beforeAll(async () => {
    origin = await startOrigin();
    const owners = { ROOMS: mix.room, SHARDS: mix.others, HUBS: mix.others };
    edge = await startMixedEdge(await workersOf(mix.release, origin.url), owners);
  });
  afterAll(() => Promise.all([edge?.stop(), origin?.stop()]));

  /** The room as it is reached through the old Worker, and through the new. */
  const throughBoth = (name) => VERSIONS.map((version) => roomAt(edge.urls[version], name));
  const control = (room, call, json) => {
    const headers = { authorization: `Bearer ${secrets.SURGEGATE_CONTROL_KEY}` };
    return send(edge.urls.new, roomControlPath(room, call), { method: "POST", headers, json });
  };

  it("keeps one line, whichever Worker a visitor joins, polls and enters by", async () => {
    const workers = throughBoth("line");
    await workers[0].command("pause");
    await workers[1].setRate(0);
    const tickets = [];
    for (const worker of [...workers, ...workers]) tickets.push((await worker.join()).ticket);
    await workers[1].command("resume");
    for (const worker of workers) {
      const positionOf = async (ticket) => (await worker.status(ticket)).position;
      await expect.poll(() => Promise.all(tickets.map(positionOf))).toEqual([1, 2, 3, 4]);
      expect([await worker.enter(), await worker.enter(tickets[3])]).toEqual([
        undefined,
        undefined,
      ]);
    }

    await workers[0].setRate(100);
    for (const [index, ticket] of tickets.entries()) {
      const otherWorker = workers[(index + 1) % 2];
      await expect.poll(() => otherWorker.enter(ticket)).toBeDefined();
    }
    for (const worker of workers) {
      expect((await worker.report()).totals).toMatchObject({ joined: 4, admitted: 4, walkedIn: 0 });
    }
  });

  it("obeys an operator through either Worker", async () => {
    const [first, second] = throughBoth("controls");
    for (const [worker, other] of [
      [first, second],
      [second, first],
    ]) {
      await worker.command("pause");
      await worker.setRate(0);
      const { ticket } = await worker.join();
      await worker.notice("Back soon");
      await expect
        .poll(() => other.status(ticket))
        .toMatchObject({ state: "paused", notice: "Back soon" });
      await worker.command("reset");
      await expect.poll(() => other.status(ticket)).toMatchObject({ state: "lapsed" });
      expect((await other.command("resume")).state).not.toBe("paused");
    }
  });

  it("pushes news over a WebSocket through either Worker", async () => {
    const workers = throughBoth("sockets");
    await workers[1].command("pause");
    const received = [];
    for (const [index, version] of VERSIONS.entries()) {
      const { ticket } = await workers[1 - index].join();
      const url = edge.urls[version].replace("http", "ws") + workers[index].path("socket");
      const socket = new WebSocket(url, { headers: withTicket(ticket) });
      onTestFinished(() => socket.close());
      socket.onmessage = ({ data }) => (received[index] = JSON.parse(data));
      await expect.poll(() => received[index]).toMatchObject({ state: "paused" });
    }
    await workers[0].notice("News");
    await expect
      .poll(() => received)
      .toMatchObject([
        { notice: "News", position: 1 },
        { notice: "News", position: 2 },
      ]);
  });

  it.each([
    ["old", "new"],
    ["new", "old"],
  ])(
    "takes the %s Worker's pass at the %s one, from another network too, until it is ended",
    async (issuer, other) => {
      const room = roomAt(edge.urls[issuer], "passes");
      await room.command("resume");
      await room.setRate(100);
      let pass;
      await expect.poll(async () => (pass = await room.enter())).toBeDefined();
      await room.command("pause");
      const visit = async (version, page, address = "203.0.113.9") => {
        const headers = { ...withPass(pass), "cf-connecting-ip": address };
        return (await send(edge.urls[version], `/passes/${page}`, { headers })).status;
      };
      expect([await visit(other, "item"), await visit(other, "item", "198.51.100.9")]).toEqual([
        200, 200,
      ]);
      expect(await visit(other, "done")).toBe(200);
      await expect.poll(() => visit(issuer, "item")).toBe(429);
    },
  );

  it("admits nobody after commands that only the new Worker knows", async () => {
    const [oldWorker, newWorker] = throughBoth("newer");
    await newWorker.setRate(100);
    const stopped = mix.room === "new" ? "ended" : "paused";
    expect((await newWorker.command("end")).state).toBe(stopped);

    const settings = liveSettingsOf(loadedConfig(MIXED_CONFIG).config.rooms.newer, () => "changed");
    const { status } = await control("newer", "settings", settings);
    expect((await oldWorker.report()).state).toBe(stopped);
    expect(status).toBe(mix.room === "new" ? 200 : 503);
    expect([await oldWorker.enter(), await newWorker.enter()]).toEqual([undefined, undefined]);
  });
});
