// A mock answers as Cloudflare's security rules are documented to.
import { createServer } from "node:http";
import { afterAll, beforeAll, expect, it } from "vitest";
import { z } from "zod";
import { fetchJson } from "../../admitter/fetch-json.ts";
import { bind } from "../../service/http/listen.ts";
import { checkRooms } from "./checks.ts";
import { checkForwarding } from "./forwarding.ts";

let url, status, headers;
const userAgents = new Set();
const server = createServer((request, response) => {
  userAgents.add(request.headers["user-agent"]);
  response
    .writeHead(status, { "cf-ray": "8f1-NRT", "content-type": "text/html", ...headers })
    .end();
});
beforeAll(async () => {
  url = `http://127.0.0.1:${await bind(server, { host: "127.0.0.1", port: 0 })}`;
});
afterAll(() => server.close().closeAllConnections());

/** The faults of doctor's own call to the Worker, and of the admitter's. */
async function faults() {
  const request = { url, token: "t", body: {}, signal: new AbortController().signal };
  const problem = await fetchJson(z.object({}), request).catch(({ message }) => message);
  return [
    ...(await checkForwarding(url)),
    ...checkRooms({ rooms: [{ name: "sale", problem }] } as never),
  ];
}

it.each([
  [403, { "cf-mitigated": "challenge" }, "with a challenge page (Ray ID 8f1-NRT)"],
  [403, {}, "security rules answered 403"],
  [429, {}, "security rules answered 429"],
])("recognises a %i with %j", async (...row) => {
  [status, headers] = row;
  const fault = { problem: expect.stringContaining(row[2]), fix: expect.stringContaining("WAF") };
  expect(await faults()).toEqual([fault, fault]);
  expect([...userAgents]).toEqual(["Surgegate"]);
});

it("does not blame Cloudflare for the Worker's own refusal", async () => {
  [status, headers] = [403, { "content-type": "application/problem+json" }];
  expect(JSON.stringify(await faults())).not.toContain("Cloudflare");
});
