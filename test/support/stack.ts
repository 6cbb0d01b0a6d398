import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { startStack } from "../../tools/stack/stack.ts";
import { scratchFolder } from "./fixtures.ts";
import { apiOf, visitorsOf } from "./http.ts";

export const saleRoutes = [
  { path: "/pay/*", class: "core" },
  { path: "/sale/checkout", class: "checkout", room: "sale" },
  { path: "/sale/*", class: "browse", room: "sale" },
];

export function callersOf(urls, token) {
  return {
    visitors: visitorsOf(urls.edge),
    admitter: apiOf(urls.admitter, token),
    sidecar: apiOf(urls.sidecar, token),
    ledger: apiOf(urls.ledger, token),
    shop: apiOf(urls.backend, token),
  };
}

/** The stack of `surgegate up`, with a handle on each of its parts. */
export async function startTestStack(settings, options = {}) {
  const folder = scratchFolder();
  const config = join(folder.path, "surgegate.yaml");
  const dataDir = join(folder.path, "data");
  const save = (changed) => writeFileSync(config, stringify(changed));
  save(settings);
  const stack = await startStack({ config, dataDir, ...options });
  const stop = () => stack.stop().finally(folder.remove);
  const callers = callersOf(stack.urls, stack.secrets.token);
  return { ...stack, ...callers, dataDir, save, stop, [Symbol.asyncDispose]: stop };
}
