import { connect } from "node:net";

function written({ path, headers = {} }) {
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${String(value)}\r\n`);
  return `GET ${path} HTTP/1.1\r\nhost: shop.example\r\n${lines.join("")}\r\n`;
}

/**
 * Sends `request(n)` for as long as `goOn(n)`, and counts the statuses. Each connection has `depth`
 * requests in its pipeline, so Envoy stays busy even while this process waits for a core.
 */
export async function flood(url, { request, goOn, connections = 32, depth = 1 }) {
  const statuses = {};
  let sent = 0;
  async function client() {
    const socket = connect(Number(new URL(url).port), "127.0.0.1").setEncoding("latin1");
    let unanswered = 0;
    function fill() {
      let batch = "";
      for (; unanswered < depth && goOn(sent); unanswered++) batch += written(request(sent++));
      socket.write(batch);
      return unanswered > 0;
    }
    if (!fill()) return socket.destroy();
    let unfinishedLine = "";
    for await (const chunk of socket) {
      const text = unfinishedLine + chunk;
      unfinishedLine = text.slice(text.lastIndexOf("\n") + 1);
      for (const [, status] of text.matchAll(/HTTP\/1\.1 (\d{3}) .*\r\n/g)) {
        statuses[status] = (statuses[status] ?? 0) + 1;
        unanswered--;
      }
      if (!fill()) return socket.destroy();
    }
    throw new Error(`Envoy closed a connection with ${unanswered} requests unanswered`);
  }
  await Promise.all(Array.from({ length: connections }, client));
  return statuses;
}

export function floodFor(seconds, url, options = {}) {
  const endMs = performance.now() + seconds * 1000;
  const goOn = () => performance.now() < endMs;
  return flood(url, {
    request: () => ({ path: "/sale/x" }),
    goOn,
    connections: 16,
    depth: 50,
    ...options,
  });
}

export function stopwatch() {
  const startMs = performance.now();
  return () => (performance.now() - startMs) / 1000;
}
