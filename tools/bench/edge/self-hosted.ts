// What the one process of `surgegate serve edge` can answer, against a hello Worker.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stringify } from "yaml";
import type { ConfigInput } from "../../../contracts/config/config.ts";
import { invariant } from "../../../contracts/errors.ts";
import { visitorPath } from "../../../contracts/messages/visitor.ts";
import { PASS_HEADER } from "../../../contracts/tokens/pass.ts";
import { freePort, urlOf } from "../../programs/ports.ts";
import { childrenOf } from "../../programs/usage.ts";
import { startServe } from "../../stack/serve.ts";
import { compare, type Load } from "./support/drive.ts";
import {
  command,
  type RunningWorker,
  secrets,
  startBaselineWorker,
  takeTickets,
} from "./support/workers.ts";

const VISITOR = "203.0.113.7";

async function serveEdge(origin: string): Promise<RunningWorker> {
  const folder = mkdtempSync(join(tmpdir(), "surgegate-bench-"));
  const config: ConfigInput = {
    edge: { origin, selfHosted: { trustedProxies: ["private"] } },
    routes: [{ path: "/sale/*", class: "browse", room: "sale" }],
    rooms: { sale: { passTtl: "1h", claimWindow: "1h" } },
  };
  const file = join(folder, "surgegate.yaml");
  writeFileSync(file, stringify(config));
  const port = await freePort();
  const args = ["--config", file, "--data", folder];
  const child = await startServe({ name: "edge", port, args, secrets });
  const workerd = childrenOf(child.pid).find(({ name }) => name === "workerd");
  invariant(workerd !== undefined, "serve edge runs workerd");
  return {
    url: urlOf(port),
    pid: workerd.pid,
    folder,
    async [Symbol.asyncDispose]() {
      await child.stop();
      rmSync(folder, { recursive: true });
    },
  };
}

await using backend = await startBaselineWorker('new Response("ok")');
await using baseline = await startBaselineWorker('new Response("hello")');
await using ours = await serveEdge(backend.url);

function measure(what: string, load: Load): Promise<number> {
  return compare({ what: `self-hosted: ${what}`, against: "a hello Worker", ours, baseline, load });
}

const visit = { method: "GET", connections: 64, forwardedFor: VISITOR } as const;
const entry = await fetch(`${ours.url}/sale/item`, { headers: { "x-forwarded-for": VISITOR } });
const pass = `surgegate_pass_sale=${entry.headers.get(PASS_HEADER)}`;
await measure("a pass holder's requests", { ...visit, path: "/sale/item", cookies: [pass] });

await command(ours, { action: "pause" });
// Joins come from loopback, since any other single address would reach its limit on joins.
await measure("joins", { method: "POST", path: visitorPath("sale", "tickets"), connections: 256 });

// More tickets than the isolate caches, so every signature is checked.
const tickets = await takeTickets(ours, 25_000);
const cookies = tickets.map((ticket) => `surgegate_ticket_sale=${ticket}`);
await measure("polls of 25,000 tickets", {
  ...visit,
  path: visitorPath("sale", "status"),
  cookies,
});
