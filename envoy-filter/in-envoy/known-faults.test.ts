// Faults that other Wasm filters and limiters have had. The long ones are in known-faults.drill.test.ts.
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "undici";
import { describe, it } from "vitest";
import { latencyBucketTopMs } from "../../contracts/messages/filter.ts";
import { share, sum } from "../testing/config.ts";
import { routesOf, managerOf } from "../testing/edits.ts";
import { flood } from "../testing/load.ts";
import { withPass } from "../testing/passes.ts";
import { send, startSite } from "../testing/site.ts";

const samplesOver = (ms, { latency }) =>
  sum(latency.filter((_, bucket) => latencyBucketTopMs(bucket) >= ms));

describe.concurrent("the filter in Envoy", () => {
  it("survives an admitter that resets, stalls or sends invalid responses (envoy 26485)", async ({
    expect,
  }) => {
    await using site = await startSite();
    const statusOf = async () => (await site.get("/sale/x", withPass())).status;
    const grant = (changes) =>
      (site.admitter.answer = (response) => response.end(JSON.stringify(share(changes))));
    grant({ requestsPerSecond: 1000, validForMs: 1500, fallbackRequestsPerSecond: 0 });
    await expect
      .poll(() => site.stat("surgegate_filter_reports_answered_total"))
      .toBeGreaterThan(0);

    const faults = [
      (response) => response.destroy(),
      () => "no answer",
      (response) => response.writeHead(503).end(JSON.stringify(share())),
      (response) => response.end("<html>Sign in</html>"),
      (response) =>
        response
          .writeHead(200, { "content-length": 200 })
          .write('{"requestsPer', () => response.destroy()),
    ];
    const failedBefore = await site.stat("surgegate_filter_reports_failed_total");
    let answered = 0;
    site.admitter.answer = (response) => faults[answered++ % faults.length](response);
    await expect.poll(() => answered).toBeGreaterThanOrEqual(faults.length);
    await expect
      .poll(() => site.stat("surgegate_filter_reports_failed_total"))
      .toBeGreaterThanOrEqual(failedBefore + faults.length);
    await expect.poll(statusOf).toBe(429);

    grant({});
    await expect.poll(statusOf).toBe(200);
    expect(site.lines.join()).not.toMatch(/RuntimeError|unreachable/);
  });

  it("answers each refusal once, and takes none for a latency sample (envoy 28826)", async ({
    expect,
  }) => {
    const handle = (_request, response) => setTimeout(() => response.end(), 200);
    await using site = await startSite({ limits: { requestsPerSecond: 2 } }, { handle });
    const request = () => ({ path: "/sale/x", headers: withPass() });
    const statuses = await flood(site.envoy.url, { request, shouldContinue: (sent) => sent < 300 });
    expect(statuses[200] + statuses[429]).toBe(300);
    const counted = { forwarded: { browse: statuses[200] }, shed: { browse: statuses[429] } };
    await expect.poll(site.totals).toMatchObject(counted);
    await expect.poll(() => samplesOver(195, site.totals())).toBe(statuses[200]);
    expect(sum(site.totals().latency)).toBe(statuses[200]);
  });

  it("names the limit that refused, and its Retry-After is enough (agentgateway 3328)", async ({
    expect,
    onTestFinished,
  }) => {
    const limits = { requestsPerSecond: 1000, perPass: { perSecond: 0.5, burst: 1 } };
    await using site = await startSite({ limits });
    // Each worker takes up a new share on its own tick, and one that still has the old rate gives the
    // old rate's Retry-After. A single connection stays on one worker, which has one rate at a time.
    const connection = new Client(site.envoy.url);
    onTestFinished(() => connection.destroy());
    async function expectRefusalThenSuccess(headers, code) {
      let answer;
      do answer = await send(connection, "/sale/x", headers());
      while (answer.status === 200);
      expect(answer.headers["surgegate-refusal"]).toBe(code);
      // The next token is due almost exactly at Retry-After, and Node's timers can fire a little early.
      const retryAtMs = performance.now() + answer.headers["retry-after"] * 1000;
      while (performance.now() < retryAtMs) await sleep(retryAtMs - performance.now());
      expect((await send(connection, "/sale/x", headers())).status).toBe(200);
    }
    const greedy = withPass();
    await expectRefusalThenSuccess(() => greedy, "over_pass_limit");

    site.admitter.answer = (response) =>
      response.end(JSON.stringify(share({ requestsPerSecond: 0.5, validForMs: 600_000 })));
    await expect.poll(() => site.stat("surgegate_filter_has_share")).toBe(1);
    await expectRefusalThenSuccess(withPass, "over_rate_limit");
  });

  it("times a POST that the backend keeps waiting, and leaves out a stalled upload", async ({
    expect,
  }) => {
    let arrived = 0;
    await using site = await startSite({}, { handle: () => arrived++ });
    const port = Number(new URL(site.envoy.url).port);
    const sockets = ["/pay/a", "/about"].flatMap((path) =>
      ["whole", "cut"].map((body) => {
        const socket = connect(port, "127.0.0.1");
        socket.write(`POST ${path} HTTP/1.1\r\nhost: a\r\ncontent-length: 5\r\n\r\n${body}`);
        return socket;
      }),
    );
    await expect.poll(() => arrived).toBe(4);
    await sleep(300);
    for (const socket of sockets) socket.destroy();
    await expect.poll(() => site.stat("http.ingress.downstream_rq_active")).toBe(0);
    const reported = site.admitter.reports.length;
    await expect.poll(() => site.admitter.reports.length).toBeGreaterThan(reported + 1);
    await expect.poll(() => samplesOver(290, site.totals())).toBe(2);
    expect(site.totals().forwarded.core).toBe(2);
  });

  it("counts a timeout as a slow sample and an overload error, on core too", async ({ expect }) => {
    const edit = (bootstrap) =>
      routesOf(managerOf(bootstrap)).forEach(({ route }) => (route.timeout = "0.3s"));
    await using site = await startSite({}, { edit, handle: () => "no answer" });
    // A worker starts a timeout from the time at which it woke. So a request that came together with
    // another would time out early, by as long as the other took.
    const answers = [await site.get("/sale/x", withPass()), await site.get("/pay/a")];
    expect(answers.map(({ status }) => status)).toEqual([504, 504]);
    await expect.poll(() => site.totals()?.overloadErrors).toBe(2);
    expect(samplesOver(290, site.totals())).toBe(2);
  });
});
