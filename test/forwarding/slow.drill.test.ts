// These wait in real time, since the limits that they rule out are timers inside workerd and Envoy.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { withPass } from "../../envoy-filter/testing/passes.ts";
import { send } from "../support/http.ts";
import { startEdgeAndEnvoy } from "./site.ts";

const SILENCE_MS = 65_000;

it("keeps slow answers and quiet WebSockets through more than a minute of silence", async () => {
  const sockets = new WebSocketServer({ noServer: true });
  function handle(request, response) {
    const later = (act) => void sleep(SILENCE_MS).then(act);
    if (request.url.endsWith("/slow")) return later(() => response.end("at last"));
    return sockets.handleUpgrade(request, request.socket, Buffer.alloc(0), (socket) =>
      later(() => socket.close(4000, "at last")),
    );
  }
  await using site = await startEdgeAndEnvoy({}, { handle });

  const results = ["/sale", "/pay"].flatMap((section) => [
    send(site.edge.url, `${section}/slow`, { headers: withPass() }).then(({ body }) => body),
    once(new WebSocket(`${site.edge.url}${section}/socket`, { headers: withPass() }), "close").then(
      ([, reason]) => String(reason),
    ),
  ]);
  expect(await Promise.all(results)).toEqual(["at last", "at last", "at last", "at last"]);
});
