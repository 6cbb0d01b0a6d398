import { expect, it } from "vitest";
import { keyFingerprint, parseInviteKeys } from "../../contracts/tokens/keys.ts";
import { Secrets } from "../../service/secrets.ts";
import { checkInviteKeys } from "./invite-keys.ts";

const KEYS = `a:${"x".repeat(32)}`;
const fingerprint = await keyFingerprint(parseInviteKeys(KEYS)[0]);

it.each([
  [{}, [], undefined, []],
  [{ inviteOnly: true }, [], undefined, ["has no invite key"]],
  [{ lanes: { members: {} } }, undefined, KEYS, ["has no invite key"]],
  [{}, ["a:00000000"], KEYS, [`lacks the invite key ${fingerprint}`]],
  [{ inviteOnly: true }, ["b:00000000", fingerprint], KEYS, []],
  [{}, [], "short", ["SURGEGATE_INVITE_KEYS must be"]],
])("a room %j with the keys %j, and %j here, gives %j", async (room, theirs, ours, problems) => {
  const status = { rooms: [{ name: "sale", worker: { inviteKeyFingerprints: theirs } }] };
  const config = { rooms: { sale: { lanes: {}, ...room } } };
  const faults = await checkInviteKeys(
    status,
    config,
    new Secrets({ SURGEGATE_INVITE_KEYS: ours }),
  );
  expect(faults.map((it) => it.problem)).toEqual(problems.map((it) => expect.stringContaining(it)));
});
