import type { Command } from "commander";
import { parsedBy, positive } from "../program.ts";
import { serveEdgeCommand } from "./serve-edge.ts";
import { serveCommandWith, type ServeOptions, serviceCommand } from "./serve-service.ts";

interface ShopOptions extends ServeOptions {
  capacity: number;
  unprotected?: boolean;
}

export function serveCommand(): Command {
  return serveCommandWith(
    serviceCommand("admitter", async () => {
      return (await import("../../admitter/index.ts")).startAdmitter;
    }),
    serviceCommand("sidecar", async () => {
      return (await import("../../budget/sidecar/index.ts")).startSidecar;
    }),
    serviceCommand("ledger", async () => {
      return (await import("../../budget/ledger/index.ts")).startLedger;
    }),
    serviceCommand("reconcile", async () => {
      return (await import("../../reconcile/index.ts")).startReconcile;
    }),
    serveEdgeCommand(),
    serviceCommand("shop", async (options: ShopOptions) => {
      return (await import("../../tools/demo-shop/shop.ts")).shopService(options);
    })
      .option("--capacity <units>", "requests a second; a checkout is 5", parsedBy(positive), 500)
      .option("--unprotected", "keep the budget in the shop, as a naive one would"),
  );
}
