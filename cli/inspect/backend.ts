// Checks that something listens at `backend`. It only connects, so the app sees no request.
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { connect } from "node:net";
import { urlToHttpOptions } from "node:url";
import { messageOf } from "../../contracts/errors.ts";
import type { Fault } from "./checks.ts";

const TIMEOUT_MS = 5000;

/** The answer holds only on Envoy's own machine, because a backend is often closed to others. */
export async function checkBackend(backend: string): Promise<Fault[]> {
  const { hostname, port, protocol } = urlToHttpOptions(new URL(backend));
  try {
    // Envoy prefers IPv4 too, so it misses an app that took "localhost" to mean ::1 alone.
    const { address } = await lookup(hostname ?? "", { order: "ipv4first" });
    const socket = connect({
      host: address,
      port: Number(port ?? (protocol === "https:" ? 443 : 80)),
    });
    await once(socket, "connect", { signal: AbortSignal.timeout(TIMEOUT_MS) }).finally(() =>
      socket.destroy(),
    );
    return [];
  } catch (error) {
    const why = messageOf((error as Error).cause ?? error);
    const problem = `${backend} does not answer (${why}), so visitors get an error page`;
    return [{ problem, fix: 'Start your app at that address, or correct "backend".' }];
  }
}
