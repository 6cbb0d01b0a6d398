// Checks one section of the config against another, such as a route's room against `rooms`. The
// checks read the unparsed file, so their problems are reported together with the schema's.
import { z } from "zod";
import { isGated } from "../paths/pattern.ts";
import { orderProblem } from "./route-order.ts";
import { routeSchema } from "./routes.ts";

export interface Contradiction {
  path: PropertyKey[];
  message: string;
  /** A name that was not found, and the names that exist. */
  unknown?: { name: string; among: string[] };
}

const text = z.string().optional().catch(undefined);
const room = z.object({ campaign: text, cookie: text }).catch({});

/**
 * The keys that these checks read. A malformed one is skipped here, since the schema reports it.
 */
const outline = z.object({
  routes: z.array(routeSchema.strip().optional().catch(undefined)).catch([]),
  rooms: z.record(z.string(), room).catch({}),
  campaigns: z.record(z.string(), z.unknown()).catch({}),
  console: z.object({ oidc: z.unknown().optional() }).catch({}),
  reconcile: z.object({ secondApprovalAbove: z.unknown().optional() }).catch({}),
  edge: z
    .object({ url: text, origin: text, selfHosted: z.object({ url: text }).optional() })
    .catch({}),
  filter: z.object({ requirePass: z.boolean() }).catch({ requirePass: true }),
});

type Outline = z.output<typeof outline>;

function* checkRoutes({ routes, rooms, filter }: Outline): Generator<Contradiction> {
  const wellFormed = routes.filter((route) => route !== undefined);
  for (const [index, route] of routes.entries()) {
    if (route === undefined) continue;
    const path = ["routes", index];
    const needsRoom = isGated(route) && filter.requirePass;
    if (route.room === undefined) {
      const message = `a ${route.class} route needs a room; add "room: NAME"`;
      if (needsRoom) yield { path, message };
    } else if (!needsRoom) {
      const why = isGated(route) ? "requirePass is false" : `${route.class} routes never wait`;
      yield { path: [...path, "room"], message: `${why}; remove "room"` };
    } else if (!Object.hasOwn(rooms, route.room)) {
      const unknown = { name: route.room, among: Object.keys(rooms) };
      yield { path: [...path, "room"], message: `no room "${route.room}" under rooms`, unknown };
    }
    const problem = orderProblem(route, wellFormed);
    if (problem !== undefined) yield { path: [...path, problem.key], message: problem.message };
  }
}

function* checkRooms({ rooms, campaigns }: Outline): Generator<Contradiction> {
  const cookies = new Set<string>();
  for (const [name, { campaign, cookie }] of Object.entries(rooms)) {
    if (campaign !== undefined && !Object.hasOwn(campaigns, campaign)) {
      yield {
        path: ["rooms", name, "campaign"],
        message: `no campaign "${campaign}" under campaigns`,
        unknown: { name: campaign, among: Object.keys(campaigns) },
      };
    }
    if (cookie === undefined) continue;
    if (cookies.has(cookie)) {
      const message = "another room uses this cookie; give each room its own";
      yield { path: ["rooms", name, "cookie"], message };
    }
    cookies.add(cookie);
  }
}

function* checkApproval(config: Outline): Generator<Contradiction> {
  if (config.reconcile.secondApprovalAbove === undefined || config.console.oidc !== undefined)
    return;
  const message = "both people must be signed in, so this needs console.oidc";
  yield { path: ["reconcile", "secondApprovalAbove"], message };
}

/** Envoy tells the edge's requests from visitors' by their host, so the two hosts must differ. */
function* checkSelfHostedEdge({ edge }: Outline): Generator<Contradiction> {
  if (edge.selfHosted?.url === undefined) return;
  const [site, origin] = [edge.url, edge.origin].map((url) => URL.parse(url ?? "")?.host);
  if (site !== undefined && origin !== undefined && origin !== site) return;
  const message =
    "this needs edge.url, and in edge.origin Envoy's address under a name that visitors do not use, such as http://envoy:10000";
  yield { path: ["edge", "selfHosted", "url"], message };
}

export function findContradictions(written: unknown): Contradiction[] {
  const config = outline.safeParse(written).data;
  return config === undefined
    ? []
    : [
        ...checkRoutes(config),
        ...checkRooms(config),
        ...checkApproval(config),
        ...checkSelfHostedEdge(config),
      ];
}
