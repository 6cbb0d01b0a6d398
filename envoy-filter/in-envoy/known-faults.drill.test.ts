// Faults that other Wasm filters and limiters have had, and that take a while to show.
import { connect } from "node:net";
import { describe, expect, it } from "vitest";
import { residentBytes } from "../../tools/programs/usage.ts";
import { share, sum } from "../testing/config.ts";
import { answerDirectly } from "../testing/edits.ts";
import { flood, floodFor, stopwatch } from "../testing/load.ts";
import { withPass } from "../testing/passes.ts";
import { startSite } from "../testing/site.ts";

function startShedding(requestsPerSecond, workers) {
  const input = {
    filter: { requirePass: false },
    routes: [{ path: "/*", class: "browse" }],
    limits: { requestsPerSecond },
  };
  return startSite(input, { edit: answerDirectly, workers });
}

describe("the shared bucket in Envoy", () => {
  it.concurrent.each([
    { rate: 100, workers: 1 },
    { rate: 100, workers: 4 },
    { rate: 0.5, workers: 4 },
    { rate: 500, workers: 4 },
  ])("holds $rate a second on $workers workers (wasm-extensions 43)", async ({ rate, workers }) => {
    await using site = await startShedding(rate, workers);
    const seconds = stopwatch();
    // A busy machine stalls the clients, and a bucket saves up no more than a second of that.
    let saturatedSeconds = 0;
    let lastShedAt;
    function onAnswer(status) {
      if (status !== 429) return;
      const now = seconds();
      saturatedSeconds += Math.min(1, now - (lastShedAt ?? now));
      lastShedAt = now;
    }
    const {
      200: passed,
      429: shed = 0,
      ...others
    } = await floodFor(20, site.envoy.url, { onAnswer });
    expect(others).toEqual({});
    expect(shed).toBeGreaterThan(1);
    expect(passed).toBeLessThanOrEqual(Math.max(1, rate) + rate * seconds());
    expect(passed).toBeGreaterThanOrEqual(0.98 * rate * saturatedSeconds);
  });

  it("serves each of five Envoys that share two tokens a second (envoy 46702)", async () => {
    await using stack = new AsyncDisposableStack();
    const sites = [];
    while (sites.length < 5) sites.push(stack.use(await startShedding(2, 4)));
    const fifth = JSON.stringify(share({ requestsPerSecond: 0.4, validForMs: 600_000 }));
    for (const site of sites) site.admitter.answer = (response) => response.end(fifth);
    // After a second share, every worker has seen the first.
    for (const site of sites)
      await expect
        .poll(() => site.stat("surgegate_filter_reports_answered_total"))
        .toBeGreaterThan(1);

    const seconds = stopwatch();
    const statuses = await Promise.all(
      sites.map((site) => floodFor(6, site.envoy.url, { connections: 16 })),
    );
    const passed = statuses.map((counts) => counts[200]);
    expect(Math.min(...passed)).toBeGreaterThan(1);
    expect(sum(passed)).toBeLessThanOrEqual(5 + 2 * seconds());
  });

  it("is seeded once when 16 workers race for it, start after start (higress 3947)", async () => {
    for (let start = 0; start < 20; start++) {
      await using site = await startShedding(0.001, 16);
      const request = () => ({ path: "/" });
      const statuses = await flood(site.envoy.url, {
        request,
        shouldContinue: (sent) => sent < 128,
        connections: 64,
      });
      expect(statuses).toEqual({ 200: 1, 429: 127 });
    }
  }, 600_000);
});

describe("Envoy's memory", () => {
  function dropClient(url) {
    const socket = connect(Number(new URL(url).port), "127.0.0.1").on("error", () => "expected");
    const pass = withPass()["surgegate-pass"];
    const head = `POST /sale/x HTTP/1.1\r\nhost: a\r\nsurgegate-pass: ${pass}\r\ncontent-length: 9\r\n\r\n`;
    socket.write(head, () => socket.destroy());
  }

  it("levels off over 500,000 passes, with refusals, large cookies and dropped clients (envoy 28339, proxy-runtime 40)", async () => {
    await using site = await startSite(
      { limits: { requestsPerSecond: 1e6 } },
      { edit: answerDirectly },
    );
    const cookie = `large=${"x".repeat(40_000)}`;
    function request(n) {
      if (n % 200 === 0) dropClient(site.envoy.url);
      if (n % 26 === 0)
        return {
          path: "/pay/%2e%2e/sale/x",
          headers: n % 260 === 0 ? { cookie } : withPass("a.b.c"),
        };
      return { path: "/sale/x", headers: withPass() };
    }
    const send = (passes) =>
      flood(site.envoy.url, {
        request,
        shouldContinue: (sent) => sent < passes * 1.04,
        connections: 128,
      });

    expect(await send(100_000)).toEqual({ 200: 100_000, 403: 4000 });
    const settled = residentBytes(site.envoy.pid);
    expect(await send(400_000)).toEqual({ 200: 400_000, 403: 16_000 });
    // A leak of one 32-byte object for each request would be 13 MB.
    expect(residentBytes(site.envoy.pid) - settled).toBeLessThan(10e6);
  }, 900_000);
});
