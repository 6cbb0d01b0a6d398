import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";

/** One request whose target goes out exactly as it is written, which `fetch` would normalise. */
export async function send(base, target, { method = "GET", headers = {}, json } = {}) {
  const type = json === undefined ? {} : { "content-type": "application/json" };
  const outgoing = request(base, { path: target, method, headers: { ...type, ...headers } });
  const [response] = await once(outgoing.end(JSON.stringify(json)), "response");
  const body = await text(response);
  const isJson = method !== "HEAD" && response.headers["content-type"]?.includes("json");
  return {
    status: response.statusCode,
    headers: response.headers,
    body: isJson ? JSON.parse(body) : body,
  };
}

/** A caller of one service's API. */
export function apiOf(base, token) {
  const headers = { authorization: `Bearer ${token}` };
  return {
    get: async (target) => (await send(base, target, { headers })).body,
    post: (target, json?) => send(base, target, { method: "POST", headers, json }),
    put: (target, json) => send(base, target, { method: "PUT", headers, json }),
  };
}

/** An app's side of the public protocol, for the room "sale". */
export function visitorsOf(edge) {
  const room = "/.surgegate/rooms/sale";
  const withTicket = (ticket) => (ticket ? { "Surgegate-Ticket": ticket } : {});
  return {
    join: async (ticket?) =>
      (await send(edge, `${room}/tickets`, { method: "POST", headers: withTicket(ticket) })).body,
    status: async (ticket) =>
      (await send(edge, `${room}/status`, { headers: withTicket(ticket) })).body,
    /** The pass, if the visitor was let in. */
    enter: async (target, ticket?) =>
      (await send(edge, target, { headers: withTicket(ticket) })).headers["surgegate-pass"],
  };
}

/** Runs `count` jobs, `concurrency` of them at a time. */
export async function inParallel(count, concurrency, job) {
  const results = [];
  let next = 0;
  const worker = async () => {
    for (let index = next++; index < count; index = next++) results[index] = await job(index);
  };
  await Promise.all(Array.from({ length: concurrency }, worker));
  return results;
}
