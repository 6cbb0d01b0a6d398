// What would keep a stack that has just started from serving visitors as its user expects.
import { statusSchema } from "../../contracts/messages/admitter.ts";
import { readinessSchema } from "../../contracts/messages/readiness.ts";
import { read } from "../../tools/shared/api.ts";
import type { Stack } from "../../tools/stack/stack.ts";
import { checkBackend } from "../inspect/backend.ts";

async function backendDown({ urls }: Stack): Promise<string[]> {
  const faults = await checkBackend(urls.backend);
  return faults.map(({ problem, fix }) => `The backend ${problem}. ${fix}`);
}

/** A pause is kept in the data folder, so it may be left over from an earlier run. */
async function pausedRooms({ urls, secrets }: Stack): Promise<string[]> {
  const admitter = { url: urls.admitter, token: secrets.token };
  const { rooms } = await read(admitter, "/v1/status", statusSchema);
  return rooms
    .filter(({ heldBy }) => heldBy === "paused")
    .map(({ name }) => `Room ${name} is still paused. Run "surgegate room resume ${name}".`);
}

async function openGap({ urls, secrets }: Stack): Promise<string[]> {
  const ledger = { url: urls.ledger, token: secrets.token };
  const { checks } = await read(ledger, "/readyz", readinessSchema);
  if (checks.restore !== false) return [];
  return [
    'The data was restored, and rewards are pending until its gap is accounted for. Run "surgegate gap".',
  ];
}

/** A part that cannot be read gives no warning, since `up` reports a part that has died. */
export async function startWarnings(stack: Stack): Promise<string[]> {
  const checks = [backendDown, pausedRooms, openGap];
  return (await Promise.all(checks.map((check) => check(stack).catch(() => [])))).flat();
}
