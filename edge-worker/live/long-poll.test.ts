import { afterAll, beforeAll, expect, it } from "vitest";
import { startSite, withTicket } from "../testing/site.ts";

/** A waiting visitor of these rooms is told to ask again after 30 s. */
const early = { schedule: { opensAt: "2999-01-01T00:00:00Z" } };
const MAX_CONNECTIONS = 3;

let site;
beforeAll(async () => {
  const env = { SURGEGATE_MAX_CONNECTIONS: String(MAX_CONNECTIONS) };
  site = await startSite({ rooms: { ended: early, quiet: early } }, { env });
});
afterAll(() => site.stop());

async function poll(room, ticket, prefer) {
  const { headers, body } = await site.get(room.path("status"), { ...withTicket(ticket), prefer });
  return { applied: headers["preference-applied"], state: body.state, notice: body.notice };
}

it("holds polls up to the connection limit, and answers them when the room ends", async () => {
  const room = site.room("ended");
  const joined = await room.joinMany(MAX_CONNECTIONS + 1);
  const polls = joined.map(({ ticket }) => poll(room, ticket, "wait=600"));
  const notHeld = await Promise.race(polls);
  expect(notHeld).toEqual({ applied: undefined, state: "waiting", notice: null });

  await room.command("end");
  const held = (await Promise.all(polls)).filter((answer) => answer !== notHeld);
  expect(held).toEqual(
    Array(MAX_CONNECTIONS).fill({ applied: "wait=30", state: "ended", notice: null }),
  );
  expect(await poll(room, joined[0].ticket, "wait=25")).toMatchObject({ applied: undefined });
});

it("answers when the time is up, and at once to a preference that it does not know", async () => {
  const room = site.room("quiet");
  const { ticket } = await room.join();
  expect(await poll(room, ticket, "wait=1")).toMatchObject({ applied: "wait=1", state: "waiting" });
  expect(await poll(room, ticket, "wait=soon")).toMatchObject({ applied: undefined });
});
