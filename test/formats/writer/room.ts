import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { clockedRoom } from "../../../edge-worker/testing/clocked-room.ts";

/** A line of 40, part of which is inside. `room.json` holds what its visitors carry. */
export async function writeRoom(folder) {
  const config = { admitPerSecond: { fixed: 2 }, maxActive: 100 };
  const room = clockedRoom(config);
  const tickets = room.join(40);
  const [absent, ...present] = tickets;
  const admitted = room.redeemWhenCalled(present, 5).map(({ number, pass }) => ({ number, pass }));
  const ended = admitted[0].pass;
  room.end(ended);
  room.applyCommand({ action: "notice", text: "Sold out soon" });

  room.sql("VACUUM INTO ?", join(folder, "room.sqlite"));
  const carried = { config, nowMs: room.nowMs, tickets, absent, admitted, ended };
  writeFileSync(join(folder, "room.json"), `${JSON.stringify(carried)}\n`);
}
