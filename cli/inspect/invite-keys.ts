// The check of `surgegate doctor` that the Worker can verify invites.
import type { Config } from "../../contracts/config/config.ts";
import { needsInvites } from "../../contracts/config/invites.ts";
import { messageOf } from "../../contracts/errors.ts";
import type { AdmitterStatus } from "../../contracts/messages/admitter.ts";
import { keyFingerprint, parseInviteKeys } from "../../contracts/tokens/keys.ts";
import type { Secrets } from "../../service/secrets.ts";
import type { Fault } from "./checks.ts";

const FIX =
  "Give the Worker the SURGEGATE_INVITE_KEYS that invites are minted with (docs/guides/invites.md).";

export async function checkInviteKeys(
  { rooms }: AdmitterStatus,
  config: Config,
  secrets: Secrets,
): Promise<Fault[]> {
  const text = secrets.optional("SURGEGATE_INVITE_KEYS");
  let mintingKey: string | undefined;
  try {
    mintingKey = text && (await keyFingerprint(parseInviteKeys(text)[0]));
  } catch (error) {
    return [{ problem: messageOf(error), fix: "Correct it in this shell's environment." }];
  }
  return rooms.flatMap(({ name, worker }) => {
    if (worker === null) return [];
    const keys = worker.inviteKeyFingerprints ?? [];
    const room = config.rooms[name];
    if (keys.length === 0) {
      const problem = `the Worker has no invite key, so room ${name} refuses every invite`;
      return room !== undefined && needsInvites(room) ? [{ problem, fix: FIX }] : [];
    }
    if (mintingKey === undefined || keys.includes(mintingKey)) return [];
    const problem = `the Worker lacks the invite key ${mintingKey}, so room ${name} refuses invites that are minted here`;
    return [{ problem, fix: FIX }];
  });
}
