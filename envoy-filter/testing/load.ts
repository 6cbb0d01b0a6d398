import { connect } from "node:net";

function written({ path, headers = {} }) {
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${String(value)}\r\n`);
  return `GET ${path} HTTP/1.1\r\nhost: shop.example\r\n${lines.join("")}\r\n`;
}

/**
 * Sends `request(n)` for as long as `shouldContinue(n)`, and counts the statuses. It writes to bare sockets,
 * since an HTTP client on a busy machine is too slow to saturate a limit.
 */
export async function flood(url, { request, shouldContinue, connections = 32, onAnswer }) {
  const statuses = {};
  let sent = 0;
  async function client() {
    const socket = connect(Number(new URL(url).port), "127.0.0.1").setEncoding("latin1");
    if (!shouldContinue(sent)) return socket.destroy();
    socket.write(written(request(sent++)));
    let received = "";
    for await (const chunk of socket) {
      received += chunk;
      const [, status] = /HTTP\/1\.1 (\d{3}) /.exec(received) ?? [];
      if (status === undefined) continue;
      received = "";
      statuses[status] = (statuses[status] ?? 0) + 1;
      onAnswer?.(Number(status));
      if (!shouldContinue(sent)) return socket.destroy();
      socket.write(written(request(sent++)));
    }
    throw new Error("Envoy closed a connection without an answer");
  }
  await Promise.all(Array.from({ length: connections }, client));
  return statuses;
}

export function floodFor(seconds, url, options = {}) {
  const endMs = performance.now() + seconds * 1000;
  const shouldContinue = () => performance.now() < endMs;
  return flood(url, {
    request: () => ({ path: "/sale/x" }),
    shouldContinue,
    connections: 128,
    ...options,
  });
}

export function stopwatch() {
  const startMs = performance.now();
  return () => (performance.now() - startMs) / 1000;
}
