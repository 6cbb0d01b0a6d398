import { Pool } from "undici";

/** Sends `request(n)` over many connections for as long as `goOn(n)`, and counts the statuses. */
export async function flood(url, { request, goOn, connections = 32, onAnswer }) {
  const pool = new Pool(url, { connections });
  const statuses = {};
  let sent = 0;
  async function client() {
    while (goOn(sent)) {
      const { statusCode, body } = await pool.request({ method: "GET", ...request(sent++) });
      await body.dump();
      statuses[statusCode] = (statuses[statusCode] ?? 0) + 1;
      onAnswer?.(statusCode);
    }
  }
  await Promise.all(Array.from({ length: connections }, client)).finally(() => pool.destroy());
  return statuses;
}

export function floodFor(seconds, url, options = {}) {
  const endMs = performance.now() + seconds * 1000;
  const goOn = () => performance.now() < endMs;
  return flood(url, { request: () => ({ path: "/sale/x" }), goOn, ...options });
}

export function stopwatch() {
  const startMs = performance.now();
  return () => (performance.now() - startMs) / 1000;
}
