// Visitors who never wait: staff by their address, monitors by a token, and verified crawlers.
import { isInRanges, parseRange } from "../../contracts/addresses.ts";
import { BYPASS_HEADER, BYPASS_ROLE, PASS_HEADER } from "../../contracts/tokens/pass.ts";
import { settings } from "../built-in.ts";
import { holderOf } from "../control/callers.ts";
import type { Visit } from "../site.ts";
import { type Pass, signPass } from "../tokens/passes.ts";
import { addressOf } from "../visitor/address.ts";
import { letIn } from "./let-in.ts";

const rangesByRoom = new Map(
  settings.rooms.map(({ name, bypass }) => [
    name,
    bypass.addresses.map(parseRange).filter((range) => range !== undefined),
  ]),
);

function hasListedAddress({ request, room }: Visit): boolean {
  const ranges = rangesByRoom.get(room.name) ?? [];
  const address = ranges.length === 0 ? undefined : addressOf(request);
  return address !== undefined && isInRanges(address, ranges);
}

function hasBypassToken({ request, env }: Visit): boolean {
  const token = request.headers.get(BYPASS_HEADER);
  return token !== null && holderOf(token, env)?.roles.includes(BYPASS_ROLE) === true;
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

function isWelcomeCrawler({ request, room, env }: Visit): boolean {
  // In a self-hosted workerd, the client can choose what `request.cf` says.
  if (!room.bypass.verifiedBots || env.SURGEGATE_PLATFORM !== "cloudflare") return false;
  if (request.method !== "GET" && request.method !== "HEAD") return false;
  // A search engine would publish the pages of a sale that has not opened yet.
  if (Date.now() < (room.schedule.opensAtMs ?? 0)) return false;
  return isSearchCrawler(request.cf as BotProperties | undefined);
}

/**
 * The Worker signs this pass by itself and tells the room afterwards, so that it works whatever
 * state the room is in. It takes no slot of `maxActive`, which a monitor without cookies would fill.
 */
function issuePass(visit: Visit): Promise<Pass> {
  const { room, link, lifetime } = visit;
  lifetime.waitUntil(link.ask({ kind: "bypassed" }, lifetime));
  const iat = Math.floor(Date.now() / 1000);
  const exp = iat + Math.ceil(room.passTtlMs / 1000);
  return signPass(visit, { jti: `bypass.${crypto.randomUUID()}`, iat, exp });
}

async function letInWithPass(visit: Visit): Promise<Response> {
  return letIn(visit, await issuePass(visit), true);
}

/** Only Envoy sees a crawler's pass, because search engines' tools show people what they fetched. */
async function letCrawlerIn(visit: Visit): Promise<Response> {
  const pass = await issuePass(visit);
  const request = new Request(visit.request);
  request.headers.set(PASS_HEADER, pass.token);
  return letIn({ ...visit, request }, pass, false);
}

/** The backend's answer, or `undefined` for a visitor who may not bypass the line. */
export function bypass(visit: Visit): Promise<Response> | undefined {
  if (hasListedAddress(visit) || hasBypassToken(visit)) return letInWithPass(visit);
  return isWelcomeCrawler(visit) ? letCrawlerIn(visit) : undefined;
}
