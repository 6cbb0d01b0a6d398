// Imports run one way. docs/architecture.md gives the reasons.
const PARTS = "edge-worker|envoy-filter|admitter|budget-sidecar|ledger|reconcile|client";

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

export default {
  forbidden: [
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
    only("contracts", []),
    only("service", ["^contracts/"]),
    only("edge-worker", ["^contracts/", "^cloudflare:"]),
    only("envoy-filter", ["^contracts/"]),
    only("admitter", shared),
    only("budget-sidecar", shared),
    only("ledger", [...shared, "^budget-sidecar/redis/index\\.ts$"]),
    only("reconcile", [...shared, "^ledger/index\\.ts$"]),
    only("lab", [...shared, `^(${PARTS})/index\\.ts$`]),
    only("cli", [...shared, "^lab/", `^(${PARTS})/index\\.ts$`]),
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
