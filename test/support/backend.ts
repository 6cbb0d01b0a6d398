import { createServer } from "node:http";
import { bind } from "../../service/http/listen.ts";

/** A backend that answers 200 and remembers what reached it. `?hold` waits for `release()`. */
export async function startBackend() {
  const seen = [];
  const held = [];
  const server = createServer({ keepAliveTimeout: 120_000 }, (request, response) => {
    seen.push({ target: request.url, headers: request.headers, atMs: performance.now() });
    if (request.url.endsWith("?hold")) held.push(response);
    else response.end("backend");
  });
  const port = await bind(server, { host: "127.0.0.1", port: 0 });
  return {
    url: `http://127.0.0.1:${port}`,
    seen,
    held,
    release: () => held.splice(0).forEach((response) => response.end("backend")),
    stop: () => server.close().closeAllConnections(),
  };
}
