// Thanos, Mimir and a VictoriaMetrics cluster do not run in the tests, so a mock answers as they do.
import { createServer } from "node:http";
import { afterAll, beforeAll, beforeEach, expect, it } from "vitest";
import { bind } from "../../service/http/listen.ts";
import { readAt } from "../testing/signals.ts";

let url;
let requests;
let extraFields;

const server = createServer((request, response) => {
  requests.push(request);
  if (request.url.startsWith("/moved/")) response.writeHead(302, { location: "/elsewhere" });
  const data = { resultType: "vector", result: [{ value: [Date.now() / 1000, "0.2"] }] };
  response.end(JSON.stringify({ status: "success", data, ...extraFields }));
});

const read = (signal, credentials) => readAt(url, { query: "max(cpu)", ...signal }, credentials);

beforeAll(async () => {
  url = `http://127.0.0.1:${await bind(server, { host: "127.0.0.1", port: 0 })}`;
});
beforeEach(() => {
  [requests, extraFields] = [[], {}];
});
afterAll(() => server.close().closeAllConnections());

const HINT = "PromQL info: metric might not be a counter";

it.each([
  [{ warnings: [HINT, "receive series from Addr: db-2"] }, "partial", null],
  [{ isPartial: true }, "partial", null],
  [{ warnings: [HINT], infos: [HINT], isPartial: false }, "ok", 0.2],
  [{ warnings: null }, "ok", 0.2],
])("reads an answer with %j as %s", async (fields, health, value) => {
  extraFields = fields;
  expect(await read({})).toMatchObject({ health, value });
});

it("asks Thanos and VictoriaMetrics for a whole and fresh answer", async () => {
  await read({});
  expect(Object.fromEntries(new URL(requests[0].url, url).searchParams)).toMatchObject({
    partial_response: "false",
    deny_partial_response: "1",
    latency_offset: "1ms",
  });
});

it.each([
  [{ headers: { "X-Scope-OrgID": 7 } }, { authorization: "Bearer t", "x-scope-orgid": "7" }],
  [{ username: 12_345 }, { authorization: `Basic ${btoa("12345:p")}` }],
  [{ tokenHeader: "X-API-Key" }, { authorization: undefined, "x-api-key": "t" }],
])("with %j sends %j", async (signal, expected) => {
  await read(signal, { token: "t", password: "p" });
  expect({ authorization: undefined, ...requests[0].headers }).toMatchObject(expected);
});

it("names a secret that is missing", async () => {
  expect((await read({ username: "me" }, {})).problem).toContain("SURGEGATE_PROMETHEUS_PASSWORD");
  expect((await read({ tokenHeader: "key" }, {})).problem).toContain("SURGEGATE_PROMETHEUS_TOKEN");
});

it("takes no token along a redirect", async () => {
  const signal = { prometheus: `${url}/moved`, tokenHeader: "X-API-Key" };
  expect((await read(signal, { token: "t" })).problem).toContain("answered 302");
  expect(requests).toHaveLength(1);
});
