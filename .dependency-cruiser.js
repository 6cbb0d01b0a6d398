// Imports run one way. docs/internals/architecture.md gives the reasons.
const PARTS =
  "edge-worker|edge-server|envoy-filter|admitter|budget/sidecar|budget/ledger|reconcile|client";

/** `from` may import itself, the packages it depends on, and of our code only `allowed`. */
function only(from, allowed) {
  return {
    name: `imports-of-${from}`,
    severity: "error",
    from: { path: `^${from}/` },
    to: { pathNot: [`^${from}/`, "^node_modules/", ...allowed], dependencyTypesNot: ["core"] },
  };
}

const shared = ["^contracts/", "^service/"];

// The Worker's folders and top-level files. Each may import only those that are listed after it.
const WORKER_LAYERS = [
  ["worker.ts", "index.ts"],
  ["gate/", "visitor-api/", "control/", "live/", "self-hosted/"],
  ["origin/", "forms/", "error-page/", "page/"],
  ["admission/", "invites/", "tokens/", "status/", "context.ts"],
  ["secrets/", "room-client/", "env.ts", "room/"],
  ["languages/", "http/", "built-in.ts", "settings.ts"],
].flat();

const workerLayerRules = WORKER_LAYERS.map((layer, index) => ({
  name: "edge-worker-imports-run-one-way",
  severity: "error",
  from: { path: `^edge-worker/${layer}` },
  to: { path: "^edge-worker/", pathNot: `^edge-worker/(${WORKER_LAYERS.slice(index).join("|")})` },
}));

export default {
  forbidden: [
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
    only("contracts", []),
    only("service", ["^contracts/"]),
    only("edge-worker", ["^contracts/", "^cloudflare:"]),
    ...workerLayerRules,
    only("edge-server", [...shared, "^render/", "^edge-worker/index\\.ts$"]),
    only("envoy-filter", ["^contracts/"]),
    only("admitter", shared),
    only("console", ["^contracts/"]),
    only("budget/rules", ["^contracts/"]),
    only("budget/store", [...shared, "^budget/rules/"]),
    only("budget/sidecar", [...shared, "^budget/(rules|store)/"]),
    only("budget/ledger", [...shared, "^budget/(rules|store)/"]),
    only("reconcile", [...shared, "^budget/rules/", "^budget/ledger/index\\.ts$"]),
    only("render", [...shared, "^edge-worker/index\\.ts$"]),
    {
      ...only("tools", [...shared, "^render/", "^budget/rules/", `^(${PARTS})/index\\.ts$`]),
      // A benchmark times, and a build step compiles, what is inside a part.
      from: { path: "^tools/", pathNot: "^tools/(bench|build)/" },
    },
    {
      name: "tools-never-import-cli",
      severity: "error",
      from: { path: "^tools/" },
      to: { path: "^cli/" },
    },
    only("cli", [...shared, "^render/", "^tools/", `^(${PARTS})/index\\.ts$`]),
    {
      name: "client-has-no-dependencies",
      severity: "error",
      from: { path: "^client/" },
      to: { pathNot: "^client/" },
    },
    {
      name: "contracts-do-no-io",
      severity: "error",
      from: { path: "^contracts/" },
      to: { dependencyTypes: ["core"], pathNot: "^(node:)?crypto$" },
    },
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    exclude: { path: "\\.test\\.ts$|/testing/|/dist/" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ["exports"],
      conditionNames: ["import", "node", "default"],
    },
  },
};
