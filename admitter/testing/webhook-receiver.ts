import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { bind } from "../../service/http/listen.ts";

export const WEBHOOK_KEY = `whsec_${Buffer.from("a signing key of 32 bytes, test.").toString("base64")}`;

/**
 * Takes webhooks on loopback. `answers` holds the statuses of the next requests, each alone or as
 * `[status, headers]`. Later requests get 200.
 */
export async function startReceiver() {
  const requests = [];
  const answers = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      const [status, headers] = [answers.shift() ?? 200].flat();
      requests.push({ path: request.url, headers: request.headers, body, status });
      response.writeHead(status, { location: "/elsewhere", ...headers }).end("ok");
    });
  });
  const port = await bind(server, { host: "127.0.0.1", port: 0 });
  return {
    url: `http://127.0.0.1:${port}/services/secret-path`,
    requests,
    answers,
    taken: () =>
      requests.filter(({ status }) => status === 200).map(({ body }) => JSON.parse(body)),
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
