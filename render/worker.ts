import { readFile } from "node:fs/promises";
import type { Config } from "../contracts/config/config.ts";
import { SurgegateError } from "../contracts/errors.ts";
import { COMPATIBILITY_DATE, OBJECT_CLASSES } from "../edge-worker/index.ts";
import { packageFile } from "../service/package-file.ts";
import type { LoadedConfig } from "../service/service.ts";
import { workerRoutes } from "./worker-routes.ts";
import { workerSettings } from "./worker-settings.ts";

const BUILT_WORKER = "dist/worker.js";

/** JSON's strings and lists of strings are TOML's too. */
const toml = (value: string | string[]): string => JSON.stringify(value);

function routeLines(config: Config): string[] {
  const { patterns, ungatedInside } = workerRoutes(config);
  if (patterns.length === 0) {
    return ["# Set edge.url to your shop's address to get routes in place of workers.dev."];
  }
  const lines = [`routes = ${toml(patterns)}`];
  if (ungatedInside.length === 0) return lines;
  return [
    ...lines,
    "# These core and open paths lie inside those routes, and the Worker forwards them at once. To",
    "# keep them off it altogether, add each in Cloudflare's dashboard as a route with no Worker:",
    ...ungatedInside.map((pattern) => `#   ${pattern}`),
    "# A pattern such as /pay* also matches /payday. Give such a gated page a route in surgegate.yaml.",
  ];
}

function wranglerToml(config: Config, main: string): string {
  const isOnWorkersDev =
    workerRoutes(config).patterns.length === 0 || /\.workers\.dev\b/.test(config.edge.url ?? "");
  const bindings = Object.entries(OBJECT_CLASSES).flatMap(([name, className]) => [
    "[[durable_objects.bindings]]",
    `name = ${toml(name)}`,
    `class_name = ${toml(className)}`,
    "",
  ]);
  return [
    "# Rendered from surgegate.yaml: change that file, not this one.",
    "# Set SURGEGATE_PASS_KEYS and SURGEGATE_CONTROL_KEY with `wrangler secret put`.",
    "# For invites, set SURGEGATE_INVITE_KEYS too.",
    `name = ${toml(config.edge.name)}`,
    `main = ${toml(main)}`,
    `compatibility_date = ${toml(COMPATIBILITY_DATE)}`,
    "send_metrics = false",
    "# A deploy must not undo an off switch that was set in the dashboard.",
    "keep_vars = true",
    `workers_dev = ${isOnWorkersDev}`,
    ...routeLines(config),
    "",
    "# Tells the Worker that it may believe request.cf, where Cloudflare marks verified crawlers.",
    "[vars]",
    'SURGEGATE_PLATFORM = "cloudflare"',
    "",
    "# Keeps operators' actions and faults, but no line for each request.",
    "[observability]",
    "enabled = true",
    "logs.invocation_logs = false",
    "",
    "# By default, a busy room would run its old code and settings for 5 minutes after a deploy.",
    "[durable_objects.code_update_strategy]",
    'mode = "immediate"',
    "",
    ...bindings,
    "[[migrations]]",
    'tag = "v1"',
    `new_sqlite_classes = ${toml(Object.values(OBJECT_CLASSES))}`,
    "",
  ].join("\n");
}

/** The files of a folder that is ready for `wrangler deploy`, by name. */
export async function renderWorker(loaded: LoadedConfig): Promise<Record<string, string>> {
  const { settings } = await workerSettings(loaded);
  const bundle = await readFile(packageFile(BUILT_WORKER), "utf8").catch((cause: unknown) => {
    throw new SurgegateError("not_built", 'the Worker is not built; run "npm run build"', {
      cause,
    });
  });
  return {
    "wrangler.toml": wranglerToml(loaded.config, "worker.js"),
    "worker.js": `const SURGEGATE_SETTINGS = ${JSON.stringify(settings, null, 2)};\n\n${bundle}`,
  };
}

/** The repository's own wrangler.toml, which deploys the built Worker where it lies. */
export async function renderRootWranglerToml(loaded: LoadedConfig): Promise<string> {
  const { settings } = await workerSettings(loaded);
  // A literal TOML string has no escapes, so the apostrophe gets JavaScript's.
  const literal = JSON.stringify(settings, null, 2).replaceAll("'", "\\u0027");
  const define = `[define]\nSURGEGATE_SETTINGS = '''\n${literal}'''\n`;
  return `${wranglerToml(loaded.config, BUILT_WORKER)}\n${define}`;
}

/** A digest of the settings that only a deploy changes. Rooms report it as `configVersion`. */
export async function workerVersion(loaded: LoadedConfig): Promise<string> {
  return (await workerSettings(loaded)).version;
}
