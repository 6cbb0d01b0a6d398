// Visitors who never wait: staff by their address, monitors by a token, and verified crawlers.
import { type AddressRange, isInRanges, parseRange } from "../../contracts/addresses.ts";
import { BYPASS_HEADER, BYPASS_ROLE } from "../../contracts/tokens/pass.ts";
import type { RequestContext } from "../context.ts";
import { addressOf } from "../http/address.ts";
import { withTimeout } from "../room-client/clock.ts";
import { scheduleAt } from "../room/schedule.ts";
import { apiTokenOf } from "../secrets/callers.ts";
import { type Pass, signPass } from "../tokens/passes.ts";

/** How long a visitor who may bypass waits for the room to confirm that they still may. */
const CONFIRM_TIMEOUT_MS = 500;

export type BypassReason = "address" | "token" | "crawler";

const parsedRanges = new WeakMap<string[], AddressRange[]>();

function rangesOf(addresses: string[]): AddressRange[] {
  const ranges =
    parsedRanges.get(addresses) ?? addresses.map(parseRange).filter((range) => range !== undefined);
  parsedRanges.set(addresses, ranges);
  return ranges;
}

function hasListedAddress({ request, room }: RequestContext): boolean {
  const { addresses } = room.bypass;
  const address = addresses.length === 0 ? undefined : addressOf(request);
  return address !== undefined && isInRanges(address, rangesOf(addresses));
}

async function hasBypassToken({ request, env }: RequestContext): Promise<boolean> {
  const token = request.headers.get(BYPASS_HEADER);
  return token !== null && (await apiTokenOf(token, env))?.roles.includes(BYPASS_ROLE) === true;
}

interface BotProperties {
  verifiedBotCategory?: string;
  botManagement?: { verifiedBot?: boolean };
}

/** Cloudflare also verifies agents that shop for a person, so a known category must be this one. */
function isSearchCrawler({ verifiedBotCategory, botManagement }: BotProperties = {}): boolean {
  if (verifiedBotCategory) return verifiedBotCategory === "Search Engine Crawler";
  return botManagement?.verifiedBot === true;
}

function isAllowedCrawler({ request, room, env }: RequestContext): boolean {
  if (!room.bypass.verifiedBots || room.inviteOnly) return false;
  // In a self-hosted workerd, the client can choose what `request.cf` says.
  if (env.SURGEGATE_PLATFORM !== "cloudflare") return false;
  if (request.method !== "GET" && request.method !== "HEAD") return false;
  // A search engine would publish the pages of a sale that has not opened yet.
  if (scheduleAt(Date.now(), room).opensAtMs !== undefined) return false;
  return isSearchCrawler(request.cf as BotProperties | undefined);
}

/**
 * The Worker signs this pass by itself and tells the room afterwards, so that it works whatever
 * state the room is in. It takes no slot of `maxActive`, which a monitor without cookies would fill.
 */
export function issueBypassPass(context: RequestContext): Promise<Pass> {
  const { room, client, background } = context;
  background.waitUntil(client.send({ kind: "bypassed" }, background));
  const iat = Math.floor(Date.now() / 1000);
  const exp = iat + Math.ceil(room.passTtlMs / 1000);
  return signPass(context, { jti: `bypass.${crypto.randomUUID()}`, iat, exp });
}

/** Why this visitor may skip the line, or `undefined` if they may not. */
export async function bypassReason(context: RequestContext): Promise<BypassReason | undefined> {
  if (hasListedAddress(context)) return "address";
  if (await hasBypassToken(context)) return "token";
  return isAllowedCrawler(context) ? "crawler" : undefined;
}

/**
 * A new or idle isolate may hold a `bypass` that has been edited since, so it first asks the room.
 * If the room is slow or down, the settings that the isolate has decide.
 */
export async function confirmBypass(context: RequestContext): Promise<BypassReason | undefined> {
  await withTimeout(CONFIRM_TIMEOUT_MS, context.client.snapshot(context.background));
  return bypassReason(context);
}
