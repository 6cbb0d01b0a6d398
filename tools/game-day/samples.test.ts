import { createServer } from "node:http";
import { expect, it } from "vitest";
import { bind } from "../../service/http/listen.ts";
import { CPU_QUERY } from "../demo-shop/signal.ts";
import { SLOW_ANSWERS } from "../demo-shop/storefront.ts";
import { Sampler } from "./samples.ts";

const healthy = (response) => response.end(`${CPU_QUERY} 0.5\n${SLOW_ANSWERS} 3\n`);

it.each([
  ["drops the connection", (response) => response.destroy()],
  ["answers 500", (response) => response.writeHead(500).end()],
  ["leaves out a metric", (response) => response.end(`${SLOW_ANSWERS} 3\n`)],
])("counts a second as overloaded when the shop %s", async (_, fail) => {
  const answers = [healthy, fail, healthy];
  await using shop = createServer((_request, response) => answers.shift()(response));
  const port = await bind(shop, { host: "127.0.0.1", port: 0 });
  const sampler = new Sampler({ url: `http://127.0.0.1:${port}`, token: "" });
  for (const second of [1, 2, 3]) {
    sampler.take({ second, latencyP99Ms: 9, admitted: 5 * second, purchases: 0, coreFailed: 0 });
    await sampler.samples();
  }

  expect(await sampler.samples()).toMatchObject([
    { second: 1, admitted: 5, cpu: 0.5, slowAnswers: 3 },
    { second: 2, admitted: 5, cpu: 1, slowAnswers: 1 },
    { second: 3, admitted: 5, cpu: 0.5, slowAnswers: 0 },
  ]);
});
