// A real Envoy between a test and two small servers, which stand for the backend and the admitter.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Pool } from "undici";
import { parse } from "yaml";
import { renderEnvoy } from "../../render/envoy/bootstrap.ts";
import { filterReportSchema } from "../../contracts/messages/filter.ts";
import { startEnvoy } from "../../tools/stack/envoy.ts";
import { packageFile } from "../../service/package-file.ts";
import { loadedConfig, scratchFolder, secrets } from "../../test/support/fixtures.ts";
import { saleConfig } from "./config.ts";

async function serve(handle) {
  // If this server closed idle connections, Envoy could be sending on one, and would answer 503.
  const server = createServer({ maxHeaderSize: 1 << 17, keepAliveTimeout: 0 }, handle).listen(
    0,
    "127.0.0.1",
  );
  await once(server, "listening");
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}

/** Keeps each report. `answer` replies to it: by default with no share. */
async function startAdmitter() {
  const admitter = { reports: [], answer: (response, _report) => response.writeHead(503).end() };
  const server = await serve(async (request, response) => {
    const isOurs = request.headers.authorization === `Bearer ${secrets.SURGEGATE_CONTROL_KEY}`;
    if (!isOurs || request.url !== "/v1/reports") return response.writeHead(401).end();
    const report = filterReportSchema.parse(JSON.parse(await text(request)));
    admitter.reports.push(report);
    return admitter.answer(response, report);
  });
  return Object.assign(admitter, server);
}

/** Sends the target exactly as it is written. */
export async function send(pool, path, headers, method = "GET") {
  const response = await pool.request({ method, path, headers });
  return {
    status: response.statusCode,
    headers: response.headers,
    body: await response.body.text(),
  };
}

/** `edit` changes the parsed Envoy config before the start. `options` go to `startEnvoy`. */
export async function startSite(input = {}, { handle, edit, wasmPath, ...options } = {}) {
  const stack = new AsyncDisposableStack();
  const folder = stack.use(scratchFolder());
  const backend = await serve(handle ?? ((request, response) => response.end(request.url)));
  stack.defer(backend.close);
  const admitter = await startAdmitter();
  stack.defer(admitter.close);

  const urls = { backend: backend.url, admitter: { url: admitter.url } };
  const loaded = loadedConfig({ ...saleConfig, ...urls, ...input });
  const render = (ports) => {
    const yaml = renderEnvoy(loaded, {
      ...ports,
      wasmPath: wasmPath ?? packageFile("dist/filter.wasm"),
    });
    if (edit === undefined) return yaml;
    const bootstrap = parse(yaml);
    edit(bootstrap, { loaded, folder: folder.path });
    return JSON.stringify(bootstrap);
  };
  const lines = [];
  const onLine = (line) => lines.push(line);
  const start = { render, secrets, dataDir: folder.path, workers: 4, onLine, ...options };
  const envoy = await startEnvoy(start).catch(async (error) => {
    await stack.disposeAsync();
    throw error;
  });
  stack.defer(() => envoy.stop("SIGKILL"));
  const pool = new Pool(envoy.url);
  stack.defer(() => pool.destroy());

  const get = (path, headers) => send(pool, path, headers);
  const request = ({ method, target, headers }) => send(pool, target, headers, method);
  const admin = async (path, method = "GET") =>
    (await fetch(envoy.adminUrl + path, { method })).text();
  const stat = async (name) => Number(/: (\d+)/.exec(await admin(`/stats?filter=${name}$`))?.[1]);
  const totals = () => admitter.reports.at(-1)?.totals;
  const stop = () => stack.disposeAsync();
  const parts = { envoy, admitter, loaded, lines, folder: folder.path };
  return { ...parts, get, request, admin, stat, totals, stop, [Symbol.asyncDispose]: stop };
}
