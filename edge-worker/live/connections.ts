// A self-hosted workerd exits when it runs out of file descriptors, and on Cloudflare an isolate
// has 128 MB. So streams and sockets are counted, and those past the limit are sent to polling.
import type { Env } from "../env.ts";
import { problem } from "../http/responses.ts";

/** A stream costs about 120 KB of its isolate's memory. */
const MAX_STREAMS_IN_ISOLATE = 500;
/** A count expires unless it is renewed, because a cancelled stream cannot clear its own. */
const LEASE_MS = 10_000;

const leases = new Map<object, { count: number; untilMs: number }>();
let open = 0;
let prunedAtMs = 0;

/** Records how many connections a stream or a hub holds now. */
export function holdConnections(holder: object, count: number): void {
  open += count - (leases.get(holder)?.count ?? 0);
  if (count === 0) leases.delete(holder);
  else leases.set(holder, { count, untilMs: Date.now() + LEASE_MS });
}

function isBelow(limit: number): boolean {
  const nowMs = Date.now();
  if (open >= limit && nowMs - prunedAtMs >= 1000) {
    prunedAtMs = nowMs;
    for (const [holder, { untilMs }] of leases) if (untilMs < nowMs) holdConnections(holder, 0);
  }
  return open < limit;
}

export function canOpenStream(env: Env): boolean {
  return isBelow(Number(env.SURGEGATE_MAX_CONNECTIONS ?? MAX_STREAMS_IN_ISOLATE));
}

export function canOpenSocket(env: Env): boolean {
  return isBelow(Number(env.SURGEGATE_MAX_CONNECTIONS ?? Infinity));
}

export function sendToPolling(): Response {
  const detail = "no more live connections can be held; poll status, where your place is kept";
  return problem(503, "use_polling", detail, { retryAfterSeconds: 30 });
}
