// Envoy's off switch is a runtime key that is set through the admin interface. Envoy refuses to set
// it unless its bootstrap has an admin layer, so `doctor` checks for that before an incident.
import { z } from "zod";
import type { Config } from "../../contracts/config/config.ts";
import { urlOf } from "../../tools/programs/ports.ts";
import { isOnThisMachine } from "../installation.ts";
import type { Fault } from "./checks.ts";

const TIMEOUT_MS = 5000;

const layerSchema = z.object({ admin_layer: z.object({}).optional() });
const runtimeSchema = z.object({ layers: z.array(layerSchema).optional() });
const dumpSchema = z.object({
  configs: z.array(
    z.object({ bootstrap: z.object({ layered_runtime: runtimeSchema.optional() }).optional() }),
  ),
});

/** Envoy's admin interface listens on loopback, so it can be reached only if Envoy runs here. */
export function localAdminUrls({ edge, filter }: Config): string[] {
  return isOnThisMachine(edge.origin) ? [urlOf(filter.listen.adminPort)] : [];
}

async function hasAdminLayer(adminUrl: string): Promise<boolean> {
  const url = `${adminUrl.replace(/\/$/, "")}/config_dump?mask=bootstrap`;
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  const { configs } = dumpSchema.parse(await response.json());
  const runtime = configs.find((it) => it.bootstrap)?.bootstrap?.layered_runtime;
  if (runtime === undefined) return false;
  // Envoy gives an empty layered_runtime an admin layer.
  return runtime.layers?.some((layer) => layer.admin_layer !== undefined) ?? true;
}

export async function checkOffSwitch(adminUrl: string): Promise<Fault[]> {
  const hasLayer = await hasAdminLayer(adminUrl).catch(() => undefined);
  if (hasLayer === undefined) {
    const problem = `no Envoy admin interface answers at ${adminUrl}, so there is no off switch`;
    const fix =
      "Give Envoy an admin interface on loopback and a runtime layer (pieces/runtime.yaml), and " +
      "name its port in filter.listen.adminPort or --envoy-admin.";
    return [{ problem, fix }];
  }
  const problem = `the Envoy at ${adminUrl} has no runtime layer, so the off switch does not work`;
  const fix = "Paste pieces/runtime.yaml into the top level of its config, and restart it.";
  return hasLayer ? [] : [{ problem, fix }];
}
